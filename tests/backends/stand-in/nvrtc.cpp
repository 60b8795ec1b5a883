// STAND-IN, FOR TESTS ONLY: an NVRTC of some VERSION, such as 1108, that compiles nothing.
extern "C" {
int nvrtcVersion(int* major, int* minor) { return *major = VERSION / 100, *minor = VERSION % 100, 0; }
int nvrtcGetNumSupportedArchs(int* count) { return *count = 1, 0; }
int nvrtcGetSupportedArchs(int* all) { return *all = VERSION < 1300 ? 70 : 90, 0; }
}
