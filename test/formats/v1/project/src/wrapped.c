#include <stdlib.h>

void run_message(int peer) {
    char command[64] = {0};
    net_read(peer, command, sizeof command - 1);
    system(command);
}

void release_twice(struct pool *pool) {
    char *block = pool_alloc(pool, 16);
    pool_free(pool, block);
    pool_free(pool, block);
}
