// The calls and writes that each driver gets, the fan's curve, and how settings are spelled.
#include "control/service/keeper.hpp"
#include "base/text.hpp"
#include "control/stand_in_machine.hpp"
#include "e2e/fixture_rig.hpp"
#include "unit/rig_file/rig_text.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <random>

namespace adit::test {
namespace {

using namespace control;
namespace fs = std::filesystem;

const std::vector<std::string> amd_cards{polaris, vega, rdna1, rdna2, rdna3, rdna4};

/// A keeper in this process, which can reach only the stand-ins.
struct Bench : StandInMachine {
    explicit Bench(int nvidia_driver = 570) : StandInMachine(nvidia_driver) {
        setenv("ADIT_CONTROL_ROOT", root().c_str(), 1);
    }
    ~Bench() {
        keeper.put_all_back();
        unsetenv("ADIT_CONTROL_ROOT");
    }

    Facts take(const std::string& pci) { return keeper.answer({Action::take, pci}).facts.value(); }

    /// Takes the inside of a rule's `control`, and returns the problems.
    std::string set(const std::string& pci, const std::string& text) {
        const auto wanted = load_rig_text("devices: [{control: {" + text + "}}]").devices.at(0).control;
        return joined(keeper.answer({Action::apply, pci, in_card_units(wanted, take(pci))}).problems, "; ");
    }

    Lines table_writes(const std::string& pci) const {
        Lines lines;
        for (const std::string& write : writes_to(pci)) {
            if (write.starts_with("pp_od")) {
                lines.push_back(write.substr(write.find(": ") + 2));
            }
        }
        return lines;
    }

    SettingsKeeper keeper{Places::below(root())};
};

const std::string everything =
    "power_limit: 60%, core_clock: 1110, memory_clock: 6801, core_offset: -100, memory_offset: +2000, fan: "
    "70%";

TEST(Nvidia, ANewDriverGetsTheDocumentedCalls) {
    Bench bench(570);
    EXPECT_EQ(bench.set(geforce, everything), "");
    EXPECT_TRUE(bench.keeper.put_all_back());
    EXPECT_EQ(bench.nvml_calls(),
              (Lines{"SetFanSpeed_v2 0 70", "SetFanSpeed_v2 1 70", "SetPowerManagementLimit 132000",
                     "SetGpuLockedClocks 1110 1110", "SetClockOffsets 0 -100",
                     "SetMemoryLockedClocks 6801 6801", "SetClockOffsets 2 2000", "SetDefaultFanSpeed_v2 1",
                     "SetDefaultFanSpeed_v2 0", "SetPowerManagementLimit 220000", "SetClockOffsets 2 0",
                     "ResetMemoryLockedClocks", "SetClockOffsets 0 0", "ResetGpuLockedClocks"}));
    EXPECT_EQ(bench.nvml_state(), Lines{});
    EXPECT_FALSE(bench.has_notes());
}

TEST(Nvidia, AnOldDriverGetsItsOwnCallsAndWhatAnotherToolHadSetComesBack) {
    Bench bench(535);
    bench.put("nvml/memory_offset", "400");
    bench.put("nvml/power", "180500");
    EXPECT_EQ(bench.set(geforce, "power_limit: 130W, core_offset: 150, memory_offset: 2000"), "");
    bench.keeper.put_all_back();
    EXPECT_EQ(bench.nvml_calls(),
              (Lines{"SetPowerManagementLimit 130000", "SetGpcClkVfOffset 150", "SetMemClkVfOffset 2000",
                     "SetPowerManagementLimit 180500", "SetMemClkVfOffset 400", "SetGpcClkVfOffset 0"}));
}

TEST(Nvidia, WhatADriverOrACardLacksIsSaidWithTheRemedy) {
    Bench bench(470);
    bench.put("architecture", "4");
    EXPECT_HAS(bench.set(geforce, "memory_offset: 100"), "too old for it: install version");
    EXPECT_HAS(bench.set(geforce, "fan: 70%"), "too old for it");
    EXPECT_HAS(bench.set(geforce, "core_clock: 1400"), "before Volta cannot lock it; use power_limit");
    EXPECT_HAS(bench.set(geforce, "core_voltage: 800"), "NVML sets no voltage");
    bench.put("fail.SetPowerManagementLimit", "4");
    EXPECT_HAS(bench.set(geforce, "power_limit: 130W"), "this needs root");
    EXPECT_EQ(bench.nvml_calls(), Lines{});
    EXPECT_FALSE(bench.has_notes());
}

TEST(Nvidia, AValueOutOfRangeIsRefusedWithItsGroupAndIsNotClamped) {
    Bench bench;
    EXPECT_HAS(bench.set(geforce, "power_limit: 40%"),
               "power_limit 88 W is refused: the card takes 100 to 240 W");
    EXPECT_HAS(bench.set(geforce, "fan: {core_target: 60, min: 20}"),
               "fan 20% is refused: the card takes 30 to 100%");
    EXPECT_HAS(bench.set(geforce, "power_limit: 130W, core_clock: 2101, core_offset: 200"),
               "210 to 2100 MHz");
    EXPECT_EQ(bench.nvml_calls(), Lines{"SetPowerManagementLimit 130000"});
}

TEST(Nvidia, AClockThatTheDriverRefusesTakesBackTheOthers) {
    Bench bench;
    bench.put("fail.SetMemoryLockedClocks", "3");
    EXPECT_HAS(bench.set(geforce, everything), "does not offer it on this card");
    EXPECT_EQ(bench.nvml_state(), (Lines{"fan0 70", "fan1 70", "power 132000"}));
}

TEST(Nvidia, OnlyWhatHasChangedIsWritten) {
    Bench bench;
    bench.set(geforce, "power_limit: 130W, core_clock: 1110, memory_offset: 2000");
    bench.set(geforce, "power_limit: 130W, memory_offset: 1500");
    EXPECT_EQ(bench.nvml_calls(),
              (Lines{"SetPowerManagementLimit 130000", "SetGpuLockedClocks 1110 1110",
                     "SetClockOffsets 2 2000", "ResetGpuLockedClocks", "SetClockOffsets 2 1500"}));
}

TEST(Amd, PolarisGetsTheDocumentedWrites) {
    Bench bench;
    EXPECT_EQ(bench.set(polaris, "power_limit: 100W, core_clock: 1250, memory_clock: 2100, fan: 60%"), "");
    bench.keeper.put_all_back();
    EXPECT_EQ(
        bench.writes_to(polaris),
        (Lines{"power1_cap: 100000000", "power1_cap: 145000000", "pwm1: 153", "pwm1_enable: 1",
               "pwm1_enable: 2", "power_dpm_force_performance_level: manual",
               "power_dpm_force_performance_level: auto", "pp_od_clk_voltage: m 2 2100 950",
               "pp_od_clk_voltage: s 4 1215 1150", "pp_od_clk_voltage: s 5 1250 1150",
               "pp_od_clk_voltage: s 6 1250 1150", "pp_od_clk_voltage: s 7 1250 1150", "pp_od_clk_voltage: c",
               "pp_od_clk_voltage: s 7 1366 1150", "pp_od_clk_voltage: s 6 1300 1150",
               "pp_od_clk_voltage: s 5 1257 1150", "pp_od_clk_voltage: s 4 1215 1181",
               "pp_od_clk_voltage: m 2 2000 950", "pp_od_clk_voltage: c"}));
}

TEST(Amd, EachGenerationGetsItsOwnSyntax) {
    Bench bench;
    const auto writes_for = [&](const std::string& pci, const std::string& settings) {
        EXPECT_EQ(bench.set(pci, settings), "");
        return joined(bench.table_writes(pci));
    };
    EXPECT_EQ(
        writes_for(polaris, "core_clock: 1150, core_voltage: 880"),
        "m 2 2000 880, s 2 900 880, s 3 1145 880, s 4 1150 880, s 5 1150 880, s 6 1150 880, s 7 1150 880, c");
    EXPECT_EQ(writes_for(vega, "core_clock: 1300, memory_clock: 920"),
              "m 3 920 950, s 4 1300 1050, s 5 1300 1050, s 6 1300 1050, s 7 1300 1050, c");
    EXPECT_EQ(writes_for(rdna1, "core_clock: 1350, memory_clock: 900, core_voltage: 780"),
              "m 1 900, s 1 1350, vc 1 1350 780, vc 2 1350 780, c");
    EXPECT_EQ(writes_for(rdna2, "core_clock: 1300, memory_clock: 1070, core_voltage: -60mV"),
              "m 1 1070, s 1 1300, vo -60, c");
    EXPECT_EQ(writes_for(rdna3, "core_clock: 1800, memory_clock: 1350, core_voltage: -80mV"),
              "m 1 1350, s 1 1800, vo -80, c");
    EXPECT_EQ(writes_for(rdna4, "core_offset: -500, core_voltage: -50mV"), "s -500, vo -50, c");
    for (const std::string& pci : amd_cards) {
        EXPECT_FALSE(bench.is_as_found(pci)) << pci;
    }
    bench.keeper.put_all_back();
    for (const std::string& pci : amd_cards) {
        EXPECT_TRUE(bench.is_as_found(pci)) << pci;
    }
}

TEST(Amd, Rdna3TakesItsFanAsACurve) {
    Bench bench;
    EXPECT_EQ(bench.set(rdna3, "fan: 55%"), "");
    bench.keeper.put_all_back();
    EXPECT_EQ(bench.writes_to(rdna3),
              (Lines{"fan_curve: 0 25 55", "fan_curve: 1 48 55", "fan_curve: 2 71 55", "fan_curve: 3 95 55",
                     "fan_curve: 4 100 100", "fan_curve: c", "fan_curve: r", "fan_curve: c"}));
}

TEST(Amd, RefusalsNameTheRangeOrTheRemedy) {
    Bench bench;
    fs::remove(bench.card_folder(vega) / "pp_od_clk_voltage");
    EXPECT_HAS(bench.set(vega, "core_clock: 1100, power_limit: 120W"), "amdgpu.ppfeaturemask");
    EXPECT_EQ(bench.writes_to(vega), Lines{"power1_cap: 120000000"});
    EXPECT_HAS(bench.set(rdna2, "memory_offset: 100"), "this card takes a memory_clock instead");
    EXPECT_HAS(bench.set(rdna3, "core_voltage: 800"), "takes an offset of -450 to 0 mV");
    EXPECT_HAS(bench.set(rdna3, "power_limit: 60%"), "270 to 333 W");
    EXPECT_EQ(bench.writes_to(rdna2), Lines{});
    EXPECT_EQ(bench.writes_to(rdna3), Lines{});
}

TEST(Fans, GoToTheDriverWhileTheTemperatureCannotBeReadOrTheSpeedNotBeSet) {
    Bench bench;
    bench.set(geforce, "fan: 40%");
    bench.set(rdna2, "fan: 40%");
    bench.put("celsius", "0");
    bench.put(bench.hwmon(rdna2) / "temp1_input", "511000\n");
    bench.keeper.watch_fans();
    EXPECT_EQ(bench.nvml_state(), Lines{});
    EXPECT_TRUE(bench.is_as_found(rdna2));

    bench.put("celsius", "60");
    bench.put(bench.hwmon(rdna2) / "temp1_input", "60000\n");
    fs::remove(bench.hwmon(rdna2) / "pwm1");
    bench.keeper.watch_fans();
    EXPECT_EQ(bench.nvml_state(), (Lines{"fan0 40", "fan1 40"}));
    EXPECT_TRUE(bench.is_as_found(rdna2));
}

TEST(Fans, AreNeverPutBackToAFixedLowSpeed) {
    Bench bench;
    bench.put("nvml/fan0", "35");
    bench.put("nvml/fan1", "80");
    bench.put(bench.hwmon(polaris) / "pwm1_enable", "1\n");
    bench.set(geforce, "fan: 70%");
    bench.set(polaris, "fan: 70%");
    bench.keeper.put_all_back();
    EXPECT_EQ(bench.nvml_state(), Lines{"fan1 80"});
    EXPECT_EQ(bench.writes_to(polaris).back(), "pwm1_enable: 2");
}

TEST(Fans, HoldATargetWithinTheirRangeAndRunFullInAnEmergency) {
    for (const double watts : {90.0, 130.0, 170.0}) {
        FanCurve curve({.core_target = 65, .min_percent = 20, .max_percent = 90}, {0, 100});
        double celsius = 30;
        int speed = 0;
        for (int step = 0; step < 600; ++step) {
            const int next = curve.next_speed({std::round(celsius)});
            ASSERT_TRUE(next >= 20 && next <= 90) << next;
            if (step > 300) {
                ASSERT_NEAR(celsius, 64, 2) << watts;
                ASSERT_NEAR(next, speed, 3);
            }
            speed = next;
            celsius += (25 + watts / (1 + speed * 0.045) - celsius) * 0.06;
        }
    }
    FanCurve fixed({.min_percent = 30, .max_percent = 30}, {0, 100});
    EXPECT_EQ(fixed.next_speed({89}), 30);
    EXPECT_EQ(fixed.next_speed({90}), 100);
    EXPECT_EQ(fixed.next_speed({81}), 100);
    EXPECT_EQ(fixed.next_speed({79}), 30);
    EXPECT_EQ(fixed.next_speed({60, 105}), 100);
    EXPECT_EQ(FanCurve({.memory_target = 90}, {0, 100}).next_speed({60}), automatic_fan);
}

TEST(Keeper, PutsEverythingBackAfterAnyRequests) {
    std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the test is meant to repeat
    const auto between = [&](int lowest, int highest) {
        return std::uniform_int_distribution(lowest, highest)(random);
    };
    Bench bench;
    std::vector<std::string> cards = amd_cards;
    cards.push_back(geforce);
    for (int round = 0; round < 300; ++round) {
        const std::string& pci = cards.at(between(0, 6));
        Request request{between(0, 9) == 0   ? Action::release
                        : between(0, 4) == 0 ? Action::rewrite
                                             : Action::apply,
                        pci};
        for (const auto& [knob, range] : bench.take(pci).ranges) {
            if (const int value = between(range.lowest - 20, range.highest + 20); between(0, 1) == 0) {
                request.settings.values[knob] = value;
                request.settings.fan =
                    knob == Knob::fan ? Fan{.min_percent = value, .max_percent = value} : Fan{};
            }
        }
        for (const std::string& problem :
             bench.keeper.answer(from_json<Request>(to_json(request))).problems) {
            EXPECT_HAS(problem, "is refused: the card takes");
        }
        bench.keeper.watch_fans();
    }
    EXPECT_TRUE(bench.keeper.put_all_back());
    EXPECT_EQ(bench.nvml_state(), Lines{});
    for (const std::string& pci : amd_cards) {
        EXPECT_GT(bench.writes_to(pci).size(), 20U);
        EXPECT_TRUE(bench.is_as_found(pci)) << pci;
    }
    EXPECT_FALSE(bench.has_notes());
}

TEST(Keeper, TakesOnlyACardsAddressAndSharesNoCard) {
    Bench bench;
    const auto problem = [](SettingsKeeper& keeper, const Request& request) {
        return joined(keeper.answer(request).problems);
    };
    EXPECT_HAS(problem(bench.keeper, {Action::take, "../devices/" + polaris}), "no PCI address");
    EXPECT_HAS(problem(bench.keeper, {Action::apply, polaris, {{{Knob::power_limit, 90}}}}),
               "not been claimed");
    EXPECT_THROW(from_json<Request>(R"({"action":"take"})"), std::runtime_error);

    bench.set(polaris, "power_limit: 100W");
    SettingsKeeper other(Places::below(bench.root()));
    EXPECT_TRUE(other.put_back_abandoned());
    EXPECT_HAS(problem(other, {Action::take, polaris}), "another Adit");
    EXPECT_EQ(bench.writes_to(polaris), Lines{"power1_cap: 100000000"});
}

TEST(Keeper, ChangesNothingThatItCannotNoteAndKeepsTheNoteOfWhatItCannotPutBack) {
    Bench bench;
    bench.take(geforce);
    const fs::path obstacle = bench.root() / "run/adit-control" / (geforce + ".partial");
    fs::create_directory(obstacle);
    EXPECT_HAS(bench.set(geforce, "power_limit: 130W"), "no note");
    EXPECT_EQ(bench.nvml_calls(), Lines{});

    fs::remove(obstacle);
    bench.set(geforce, everything);
    bench.put("fail.SetPowerManagementLimit", "999");
    EXPECT_FALSE(bench.keeper.put_all_back());
    EXPECT_EQ(bench.nvml_state(), Lines{"power 132000"});
    fs::remove(bench.root() / "fail.SetPowerManagementLimit");
    EXPECT_TRUE(bench.keeper.put_back_abandoned());
    EXPECT_EQ(bench.nvml_state(), Lines{});
}

TEST(Places, AStandInRootReplacesEveryOneOfTheSystems) {
    for (const char* root : {"/nonexistent/machine", "relative", ""}) {
        setenv("ADIT_CONTROL_ROOT", root, 1);
        const auto [devices, device_files, nvml, notes, socket] = Places::from_environment();
        unsetenv("ADIT_CONTROL_ROOT");
        for (const fs::path& place : {devices, device_files, nvml, notes, socket}) {
            EXPECT_TRUE(place.string().starts_with(root[0] == '/' ? root : fs::current_path().string()))
                << place;
        }
    }
    // The loader would find an NVML that this process has loaded by its bare name, but is never asked for
    // one.
    Bench bench;
    bench.take(geforce);
    const ScratchFolder empty;
    EXPECT_THROW(open_card(Places::below(empty.path()), geforce), std::runtime_error);
}

TEST(Spelling, ReadsBackWhatItShows) {
    const rig_file::Settings rig = load_rig_text(
        "devices:\n"
        "- control: {power_limit: 130 w, core_clock: 1110 MHz, memory_offset: +2000, core_voltage: -50mV, "
        "fan: 70}\n"
        "  throttle: 50\n"
        "  thermal: {memory_pause_at: 96}\n"
        "- control: {power_limit: 60%, fan: {core_target: 65C, max: 90%}}\n"
        "schedule: [{days: [Friday-mon, wed], hours: 22 - 6:30}, 12:00-13:00]");
    EXPECT_EQ(
        describe(rig.devices[0].control),
        "power_limit: 130W, core_clock: 1110MHz, memory_offset: 2000MHz, core_voltage: -50mV, fan: 70%");
    EXPECT_EQ(describe(rig.devices[1].control), "power_limit: 60%, fan: {core_target: 65, max: 90%}");
    EXPECT_EQ(rig.devices[0].thermal.memory_resume_at, 81);
    EXPECT_HAS(describe(rig), "fri-mon");
    EXPECT_HAS(describe(rig), "22:00-06:30");
    EXPECT_EQ(describe(load_rig_text(describe(rig))), describe(rig));
}

TEST(Spelling, RefusesWhatCouldMeanTwoThings) {
    const auto mistake = [](const std::string& text) {
        return mistake_in("devices: [{control: {" + text + "}}]");
    };
    EXPECT_HAS(mistake("power_limit: 70"),
               "rig.yaml:1: devices[0].control.power_limit: expected watts or a percentage");
    EXPECT_HAS(mistake("power_limit: -20%"), "must be above 0");
    EXPECT_HAS(mistake("core_clock: +150"), "a change to it is a core_offset");
    EXPECT_HAS(mistake("core_voltage: 0.85"), "whole number of mV");
    EXPECT_HAS(mistake("fan: 0"), "write auto");
    EXPECT_HAS(mistake("fan: {min: 40}"), "needs a target");
    EXPECT_HAS(mistake("fan: {core_target: 60, min: 80, max: 70}"), "above its highest");
    EXPECT_HAS(mistake_in("devices: [{throttle: 0.5}]"), "from 5% to 100%");
    EXPECT_HAS(mistake_in("schedule: [10pm-6am]"), "24-hour clock");
    EXPECT_HAS(mistake_in("schedule: ['8:00-8:00']"), "a different end");
    EXPECT_HAS(mistake_in("schedule: [{days: []}]"), "names no day");
}

}  // namespace
}  // namespace adit::test
