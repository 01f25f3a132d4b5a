#include "os/computer.hpp"

#include "support/scratch_folder.hpp"

#include <gtest/gtest.h>

namespace adit::os {
namespace {

TEST(PciBus, ListsOnlyGpusByAddress) {
    const test::ScratchFolder bus;
    bus.write("0000:00:1f.0/class", "0x060100\n");
    bus.write("0000:02:00.0/class", "0x030200\n");
    bus.write("0000:01:00.0/class", "0x030000\n");
    std::filesystem::create_symlink("../../drivers/nvidia", bus.path() / "0000:01:00.0/driver");
    EXPECT_EQ(gpus_on_bus(bus.path()),
              (std::vector<BusDevice>{{"0000:01:00.0", "nvidia"}, {"0000:02:00.0", ""}}));
    EXPECT_TRUE(gpus_on_bus(bus.path() / "absent").empty());
}

}  // namespace
}  // namespace adit::os
