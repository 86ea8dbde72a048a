// Operators that are left in each way that C++ must survive. Each says when its destructor runs.
#include <cstdio>
#include <string>
#include <vector>

#include <onnxcc/plugin.h>

namespace {

struct witness {
    std::string name;
    ~witness() { std::fprintf(stderr, "destroyed %s\n", name.c_str()); }
};

void count_up(occ_node *node, const occ_loop *, occ_expr *, occ_value *const carried[],
              occ_value *results[]) {
    witness inner{"in the body"};
    results[0] = occ_build(node, occ_attr_string(node, "op"), 13, carried[0]);
}

void repeat(occ_node *node) {
    witness outer{"in the definition"};
    std::vector<occ_value *> values{occ_input(node, 0)};
    occ_loop loop = {
        .turns = occ_size(node, 3), .carried_count = 1, .values = values.data(), .body = count_up};
    occ_repeat(node, &loop);
    occ_set_output(node, 0, values.at(occ_attr_int(node, "result")));
}

void never(occ_node *node) {
    witness declining{"on declining"};
    occ_decline(node, "it is not wanted");
}

const occ_schema repeat_schema = {.domain = "test",
                                  .name = "Repeat",
                                  .signature =
                                      "<op: string, result: int = 0> (x: float) -> (y: float)"};
const occ_schema neg_schema = {.name = "Neg", .signature = "(x: float) -> (y: float)"};

} // namespace

OCC_PLUGIN({.schema = &repeat_schema, .since = 1, .define = repeat},
           {.schema = &neg_schema, .since = 1, .define = never})
