/* has-versions LIBRARY VERSION...: exits with 0 if each library can be loaded, and has that symbol version.
 */

#include <dlfcn.h>

int main(int argc, char **argv)
{
    for (int i = 1; i + 1 < argc; i += 2) {
        void *library = dlopen(argv[i], RTLD_LAZY);
        if (!library)
            return 1;
        /* Each version is also a symbol, whose value is 0. */
        dlvsym(library, argv[i + 1], argv[i + 1]);
        if (dlerror())
            return 1;
    }
    return 0;
}
