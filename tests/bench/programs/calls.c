// Short functions, deep recursion and calls through pointers: evaluates random expression trees.
#include "bench.h"

typedef struct Node Node;
typedef uint32_t (*Evaluate)(const Node*, uint32_t);

struct Node {
    Evaluate evaluate;
    const Node* left;
    const Node* right;
    uint32_t constant;
};

static uint32_t value(const Node* node, uint32_t x) { return node->evaluate(node, x); }
static uint32_t leaf(const Node* node, uint32_t x) { return node->constant ^ x; }
static uint32_t sum(const Node* node, uint32_t x) { return value(node->left, x) + value(node->right, x); }
static uint32_t product(const Node* node, uint32_t x) {
    return value(node->left, x) * (value(node->right, x) | 1);
}
static uint32_t compose(const Node* node, uint32_t x) { return value(node->left, value(node->right, x)) + 1; }

static Node pool[1024];
static unsigned used;

static const Node* grow(int depth, uint32_t* seed) {
    static const Evaluate inner[] = {sum, product, compose};
    Node* node = &pool[used++];
    *node = (Node){.evaluate = leaf, .constant = next_random(seed)};
    if (depth == 0 || (depth < 6 && node->constant % 5 == 0)) return node;
    node->evaluate = inner[node->constant % 3];
    node->left = grow(depth - 1, seed);
    node->right = grow(depth - 1, seed);
    return node;
}

__attribute__((noinline)) static int takeuchi(int x, int y, int z) {
    return y < x ? takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y)) : z;
}

uint32_t run(void) {
    uint32_t seed = 3, checksum = 0;
    for (int round = 0; round < 500; ++round) {
        used = 0;
        const Node* tree = grow(8, &seed);
        for (uint32_t x = 0; x < 300; ++x) checksum = mix(checksum, value(tree, x));
        checksum = mix(checksum, (uint32_t)takeuchi(17 + round % 3, 12, 6));
    }
    return checksum;
}
