// compile nvrtc|hiprtc LIBRARY SOURCE HEADER FLAG...
// The two run-time compilers have the same calls, and need no GPU.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

static const char* read_file(const char* path) {
    char* text = NULL;
    size_t size = 0;
    FILE* file = fopen(path, "r");
    if (!file || getdelim(&text, &size, '\0', file) < 0) err(2, "%s", path);
    fclose(file);
    return text;
}

static void* find(void* library, const char* compiler, const char* call) {
    char name[64];
    snprintf(name, sizeof name, "%s%s", compiler, call);
    void* function = dlsym(library, name);
    if (!function) errx(2, "%s", dlerror());
    return function;
}

int main(int count, const char** arguments) {
    if (count < 5) errx(2, "give a compiler, its library, a source and a header");
    const char* compiler = arguments[1];
    void* library = dlopen(arguments[2], RTLD_NOW);
    if (!library) errx(2, "%s", dlerror());
    int (*create)(void**, const char*, const char*, int, const char**, const char**) =
        find(library, compiler, "CreateProgram");
    int (*compile)(void*, int, const char**) = find(library, compiler, "CompileProgram");
    int (*log_size)(void*, size_t*) = find(library, compiler, "GetProgramLogSize");
    int (*get_log)(void*, char*) = find(library, compiler, "GetProgramLog");

    void* program;
    const char *header = read_file(arguments[4]), *header_name = "dedx.hpp";
    if (create(&program, read_file(arguments[3]), "track.cu", 1, &header, &header_name)) return 2;
    int failed = compile(program, count - 5, arguments + 5);
    size_t size = 0;
    log_size(program, &size);
    char* log = calloc(size + 1, 1);
    get_log(program, log);
    printf("%s%s: %s\n", log, compiler, failed ? "refused" : "compiled");
    return failed != 0;
}
