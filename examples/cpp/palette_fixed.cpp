// Expands a run-length coded, palette-indexed sprite from standard input to RGB.
#include <cstdint>
#include <iostream>
#include <iterator>
#include <vector>

struct Colour {
    std::uint8_t red, green, blue;
};

class SpriteDecoder {
public:
    explicit SpriteDecoder(const std::vector<std::uint8_t> &data) : data_(data) {}

    bool readPalette()
    {
        if (data_.empty())
            return false;
        const std::size_t colours = data_[pos_++];
        if (data_.size() - pos_ < colours * 3)
            return false;
        for (std::size_t i = 0; i < colours; ++i, pos_ += 3)
            palette_.push_back({data_[pos_], data_[pos_ + 1], data_[pos_ + 2]});
        return true;
    }

    bool readPixels(std::vector<Colour> &pixels)
    {
        while (data_.size() - pos_ >= 2) {
            const std::size_t run = data_[pos_];
            const std::size_t index = data_[pos_ + 1];
            pos_ += 2;
            if (run == 0)
                return true;
            if (index >= palette_.size())
                return false;
            const Colour colour = palette_[index];
            pixels.insert(pixels.end(), run, colour);
        }
        return false;
    }

private:
    const std::vector<std::uint8_t> &data_;
    std::vector<Colour> palette_;
    std::size_t pos_ = 0;
};

int main()
{
    const std::vector<std::uint8_t> data(std::istreambuf_iterator<char>(std::cin), {});
    SpriteDecoder decoder(data);
    std::vector<Colour> pixels;
    if (!decoder.readPalette() || !decoder.readPixels(pixels)) {
        std::cerr << "damaged sprite\n";
        return 1;
    }
    for (const Colour &pixel : pixels)
        std::cout << pixel.red << pixel.green << pixel.blue;
    return 0;
}
