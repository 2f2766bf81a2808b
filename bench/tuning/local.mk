EXTRA_DIST += bench/tuning/convolution.cu \
	bench/tuning/peer.py bench/tuning/rate.py bench/tuning/workload.py
