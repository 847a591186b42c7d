#include <stdlib.h>
#include <sys/socket.h>

void run_request(int peer) {
    char command[64] = {0};
    recv(peer, command, sizeof command - 1, 0);
    system(command);
}

int clamp(int value, int limit) {
    if (value > limit) {
        return limit;
    }
    return value;
}
