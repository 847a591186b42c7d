/* Prints the options of a discovery packet read from standard input. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { OPT_PAD = 0, OPT_HOSTNAME = 12, OPT_LEASE = 51, OPT_END = 255 };

struct options {
    char hostname[64];
    uint32_t lease_seconds;
};

static uint32_t read_be32(const uint8_t *p)
{
    return (uint32_t)p[0] << 24 | (uint32_t)p[1] << 16 | (uint32_t)p[2] << 8 | p[3];
}

static int parse_options(const uint8_t *data, size_t size, struct options *out)
{
    size_t pos = 0;

    memset(out, 0, sizeof(*out));
    while (pos < size) {
        uint8_t type = data[pos++];
        size_t len;

        if (type == OPT_END)
            return 0;
        if (type == OPT_PAD)
            continue;
        len = data[pos++];

        switch (type) {
        case OPT_HOSTNAME:
            memcpy(out->hostname, data + pos, len);
            out->hostname[len] = '\0';
            break;
        case OPT_LEASE:
            if (len != 4)
                return -1;
            out->lease_seconds = read_be32(data + pos);
            break;
        }
        pos += len;
    }
    return -1;
}

int main(void)
{
    uint8_t packet[576];
    struct options options;
    size_t size = fread(packet, 1, sizeof(packet), stdin);

    if (parse_options(packet, size, &options) < 0) {
        fputs("malformed packet\n", stderr);
        return 1;
    }
    printf("%s: %lu s\n", options.hostname, (unsigned long)options.lease_seconds);
    return 0;
}
