// The search of a family whose kernels are a module with the entry points of kernels/module_entries.h.
#pragma once

#include <utility>

#include "common/device/family.hpp"

namespace adit::gpu {

class ModuleSearch : public Search {
public:
    ModuleSearch(const algorithms::HashFunction& function, const SearchSetup& setup, std::string module_name)
        : Search(function),
          load_(std::bind_front(setup.load_module, std::move(module_name))),
          variants_(launch_variants({std::string(function.name())}, setup.options)) {}

    u32 prepare(const adit_dataset_spec& /*spec*/, bool /*may_be_partial*/) override {
        if (!module_) {
            module_ = load_();
            whole_ = find("search");
            split_ = find("search_split");
            partial_ = find("search_partial");
        }
        return 1;
    }

    std::vector<SearchVariant> variants(bool /*is_partial*/) const override { return variants_; }

    SearchKernel kernel(const SearchVariant& variant, bool is_split, u64 /*height*/) override {
        const auto& entry = variant.on_missing != ADIT_NONE_MISSING ? partial_ : is_split ? split_ : whole_;
        return {entry.get(), SearchKernel::Takes::partial_dataset_and_extra, ADIT_BLOCK_THREADS};
    }

protected:
    std::shared_ptr<void> find(const std::string& name) const { return module_(entry_point(name)); }

private:
    std::function<Module()> load_;
    std::vector<SearchVariant> variants_;
    Module module_;
    std::shared_ptr<void> whole_;
    std::shared_ptr<void> split_;
    std::shared_ptr<void> partial_;
};

}  // namespace adit::gpu
