// NVRTC has what device code can use of this header built in.
#pragma once
