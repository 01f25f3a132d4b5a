// The schema and the examples in config/ against the parser. JSON is YAML, so one library reads all.
#include "base/text.hpp"
#include "unit/rig_file/rig_text.hpp"

#include <gtest/gtest.h>
#include <yaml-cpp/yaml.h>

#include <functional>

namespace adit::test {
namespace {

const std::filesystem::path config_folder = ADIT_CONFIG_FOLDER;

/// It suits a pool, and a notification of any format.
const std::string url_for_any_place = "'https://a:1/sendMessage?chat_id=1'";

/// A rule of the schema, and how to put a value at its place in a rig file that is otherwise right.
struct Place {
    YAML::Node rule;
    std::function<std::string(const std::string&)> rig_with;
    std::function<YAML::Node(const YAML::Node&)> value_in;
};

void collect(const YAML::Node& schema, const Place& place, std::vector<Place>& places) {
    places.push_back(place);
    const YAML::Node& rule = place.rule;
    if (const auto reference = rule["$ref"]) {
        const std::string name = std::filesystem::path(reference.Scalar()).filename();
        ASSERT_TRUE(schema["definitions"][name]) << name;
        collect(schema, {schema["definitions"][name], place.rig_with, place.value_in}, places);
    }
    for (const auto& option : rule["anyOf"]) {
        collect(schema, {option, place.rig_with, place.value_in}, places);
    }
    if (const auto item = rule["items"]) {
        collect(schema,
                {item, [=](const std::string& value) { return place.rig_with("[" + value + "]"); },
                 [=](const YAML::Node& rig) { return place.value_in(rig)[0]; }},
                places);
    }
    for (const auto& property : rule["properties"]) {
        const std::string key = property.first.Scalar();
        std::string start = "{";
        if (rule["required"] && key != "url") {
            start += "url: " + url_for_any_place + ", ";
        }
        if (rule["dependencies"] && rule["dependencies"][key]) {
            start += "pools: ['stratum://a:1'], ";
        }
        start += key + ": ";
        collect(
            schema,
            {property.second, [=](const std::string& value) { return place.rig_with(start + value + "}"); },
             [=](const YAML::Node& rig) { return place.value_in(rig)[key]; }},
            places);
    }
}

std::vector<Place> places_with(const std::string& keyword) {
    const YAML::Node schema = YAML::LoadFile(config_folder / "rig.schema.json");
    std::vector<Place> all;
    collect(schema, {schema, std::identity(), std::identity()}, all);
    std::vector<Place> found;
    std::ranges::copy_if(all, std::back_inserter(found),
                         [&](const Place& each) { return each.rule[keyword].IsDefined(); });
    EXPECT_FALSE(found.empty());
    return found;
}

TEST(Schema, HasTheKeysOfTheParserInEverySection) {
    for (const Place& place : places_with("properties")) {
        std::vector<std::string> keys;
        for (const auto& property : place.rule["properties"]) {
            keys.push_back(property.first.Scalar());
        }
        const std::string message = mistake_in(place.rig_with("{no_such_key: 1}"));
        EXPECT_TRUE(message.ends_with("The keys here are " + joined(keys))) << message;
        EXPECT_FALSE(place.rule["additionalProperties"].as<bool>());
    }
}

// The parser takes its algorithms from the table, so this fails when the schema lacks a new row.
TEST(Schema, HasTheChoicesOfTheParser) {
    for (const Place& place : places_with("enum")) {
        const auto names = place.rule["enum"].as<std::vector<std::string>>();
        EXPECT_PRED_FORMAT2(testing::IsSubstring, "one of " + joined(names) + ";",
                            mistake_in(place.rig_with("x")));
        for (const std::string& name : names) {
            EXPECT_EQ(mistake_in(place.rig_with(name)), "accepted");
        }
    }
}

TEST(Schema, HasTheDefaultsOfTheParser) {
    const std::string pools = "pools: ['stratums://a:1']";
    const YAML::Node defaults = YAML::Load(
        describe(load_rig_text(pools + "\ndevices: [{" + pools + "}]\nnotify: " + url_for_any_place)));
    for (const Place& place : places_with("default")) {
        const std::string value = place.rule["default"].Scalar();
        EXPECT_EQ(place.value_in(defaults).Scalar(), value) << place.rig_with(value);
        EXPECT_EQ(mistake_in(place.rig_with(value)), "accepted");
    }
}

TEST(Examples, LoadAndNameNoRealPool) {
    std::size_t examples = 0;
    for (const auto& entry : std::filesystem::directory_iterator(config_folder)) {
        if (entry.path().extension() != ".yaml") {
            continue;
        }
        SCOPED_TRACE(entry.path());
        ++examples;
        rig_file::Settings rig = rig_file::load_rig_file(entry.path());
        EXPECT_TRUE(rig.algorithm && !rig.pools.empty());
        for (const rig_file::DeviceRule& rule : rig.devices) {
            rig.pools.insert(rig.pools.end(), rule.pools.begin(), rule.pools.end());
        }
        for (const pools::PoolSettings& pool : rig.pools) {
            EXPECT_TRUE(pool.url.host.ends_with(".example") || pool.url.host == "127.0.0.1") << pool.url.host;
        }
    }
    EXPECT_GT(examples, 0U);
}

}  // namespace
}  // namespace adit::test
