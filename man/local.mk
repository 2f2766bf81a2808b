nodist_man_MANS = gpuspec.1 libgpuspec.3
CLEANFILES += $(nodist_man_MANS)
EXTRA_DIST += man/gpuspec.1.in man/libgpuspec.3.in man/render.awk

$(nodist_man_MANS): %: $(srcdir)/man/%.in $(srcdir)/man/render.awk $(dist_manual_DATA) Makefile
	$(AM_V_GEN)page=$$($(AWK) -v docs='$(srcdir)/docs' -f $(srcdir)/man/render.awk $<) && \
		printf '%s\n' "$$page" | $(call SUBSTITUTE,VERSION docdir includedir) >$@
