#include "os/memory.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace adit::os {

std::shared_ptr<const SharedMemory> SharedMemory::create(
    std::size_t size, const std::function<void(std::span<std::uint8_t>)>& fill) {
    Descriptor file(checked(memfd_create("adit", MFD_CLOEXEC | MFD_ALLOW_SEALING), "create shared memory"));
    checked(ftruncate(file.number(), static_cast<off_t>(size)),
            "size shared memory, which `ulimit -f` limits");
    fill({map(file, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE).get(), size});
    checked(fcntl(file.number(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_SHRINK | F_SEAL_GROW),
            "seal shared memory");
    return std::make_shared<const SharedMemory>(std::move(file));
}

// Linux before 6.7 refuses MAP_SHARED on a sealed file. Pages that nobody writes are shared all the same.
SharedMemory::SharedMemory(Descriptor descriptor)
    : descriptor_(std::move(descriptor)), mapping_(map(descriptor_, PROT_READ, MAP_PRIVATE)) {}

SharedMemory::Mapping SharedMemory::map(const Descriptor& descriptor, int protection, int sharing) {
    struct stat status{};
    checked(fstat(descriptor.number(), &status), "measure shared memory");
    const auto size = static_cast<std::size_t>(status.st_size);
    void* address = mmap(nullptr, size, protection, sharing, descriptor.number(), 0);
    checked(address == MAP_FAILED ? -1 : 0, "map shared memory");
    return {static_cast<std::uint8_t*>(address), Unmap{size}};
}

void SharedMemory::Unmap::operator()(std::uint8_t* address) const noexcept {
    munmap(address, size);
}

FencedMemory::FencedMemory()
    : start_(static_cast<std::byte*>(
          mmap(nullptr, 2 * capacity, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
    checked(start_ == MAP_FAILED ? -1 : mprotect(start_, capacity, PROT_READ | PROT_WRITE), "map memory");
}

FencedMemory::~FencedMemory() {
    mprotect(start_, capacity, PROT_NONE);
}

}  // namespace adit::os
