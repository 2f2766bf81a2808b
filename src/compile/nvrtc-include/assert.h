// NVRTC has assert built in, and sees NDEBUG only if a flag defines it.
#ifdef NDEBUG
#undef assert
#define assert(...) ((void)0)
#endif
