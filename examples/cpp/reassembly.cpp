// Puts a message back together from fragments, given as lines of "id offset last text".
#include <cstdint>
#include <cstring>
#include <iostream>
#include <map>
#include <string>
#include <vector>

struct Fragment {
    std::uint32_t id = 0;
    std::uint32_t offset = 0;
    bool last = false;
    std::string payload;
};

class Reassembler {
public:
    bool add(const Fragment &fragment)
    {
        const auto length = static_cast<std::uint32_t>(fragment.payload.size());
        if (fragment.offset + length > kMaxMessage)
            return false;
        if (pending_.size() >= kMaxPending && pending_.count(fragment.id) == 0)
            return false;

        std::vector<char> &buffer = pending_[fragment.id];
        buffer.resize(kMaxMessage, ' ');
        std::memcpy(buffer.data() + fragment.offset, fragment.payload.data(), length);
        if (fragment.last) {
            std::cout.write(buffer.data(), fragment.offset + length) << '\n';
            pending_.erase(fragment.id);
        }
        return true;
    }

private:
    static constexpr std::uint32_t kMaxMessage = 4096;
    static constexpr std::size_t kMaxPending = 64;
    std::map<std::uint32_t, std::vector<char>> pending_;
};

int main()
{
    Reassembler reassembler;
    Fragment fragment;
    while (std::cin >> fragment.id >> fragment.offset >> fragment.last >> fragment.payload) {
        if (!reassembler.add(fragment))
            std::cerr << "dropped a fragment of message " << fragment.id << '\n';
    }
    return 0;
}
