#include <stdlib.h>

void free_twice(void) {
    char *block = malloc(16);
    free(block);
    free(block);
}

int leak(void) {
    char *block = malloc(16);
    if (block == NULL) {
        return -1;
    }
    block[0] = 1;
    return 0;
}
