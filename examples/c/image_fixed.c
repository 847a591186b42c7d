/* Loads a raw image from standard input: a 12-byte header, then rows of pixels. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct image {
    uint32_t width, height, channels;
    uint8_t *pixels;
};

static uint32_t read_le32(const uint8_t *p)
{
    return p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 | (uint32_t)p[3] << 24;
}

static int load_image(FILE *in, struct image *img)
{
    uint8_t header[12];
    uint32_t stride, row;

    if (fread(header, sizeof(header), 1, in) != 1 || memcmp(header, "RAW", 3) != 0)
        return -1;
    img->channels = header[3];
    img->width = read_le32(header + 4);
    img->height = read_le32(header + 8);
    if (img->width == 0 || img->height == 0 || img->channels == 0 || img->channels > 4)
        return -1;
    if (img->width > UINT32_MAX / img->channels / img->height)
        return -1;

    stride = img->width * img->channels;
    img->pixels = malloc(stride * img->height);
    if (!img->pixels)
        return -1;
    for (row = 0; row < img->height; row++) {
        if (fread(img->pixels + (size_t)row * stride, 1, stride, in) != stride) {
            free(img->pixels);
            return -1;
        }
    }
    return 0;
}

int main(void)
{
    struct image img;

    if (load_image(stdin, &img) < 0) {
        fputs("not a valid image\n", stderr);
        return 1;
    }
    printf("%lu x %lu\n", (unsigned long)img.width, (unsigned long)img.height);
    free(img.pixels);
    return 0;
}
