// A stack machine's dispatch loop, which counts Collatz steps: short blocks joined by indirect jumps.
#include "bench.h"

enum { PUSH, GET, PUT, ADD, MULTIPLY, AND, HALVE, JUMP, JUMP_IF_ZERO, JUMP_IF_ONE, HALT };
enum { NUMBER, STEPS };
enum { LOOP = 0, EVEN = 23, COUNT = 28, DONE = 37 };

// clang-format off
static volatile const uint8_t program[] = {
    [LOOP] = GET, NUMBER, JUMP_IF_ONE, DONE, GET, NUMBER, PUSH, 1, AND, JUMP_IF_ZERO, EVEN,
             GET, NUMBER, PUSH, 3, MULTIPLY, PUSH, 1, ADD, PUT, NUMBER, JUMP, COUNT,
    [EVEN] = GET, NUMBER, HALVE, PUT, NUMBER,
    [COUNT] = GET, STEPS, PUSH, 1, ADD, PUT, STEPS, JUMP, LOOP,
    [DONE] = HALT,
};
// clang-format on

static uint32_t interpret(uint32_t argument) {
    uint32_t variables[] = {[NUMBER] = argument, [STEPS] = 0};
    uint32_t stack[8] = {0};
    uint32_t* top = stack;
    for (unsigned pc = 0;;) {
        switch (program[pc++]) {
            case PUSH: *++top = program[pc++]; break;
            case GET: *++top = variables[program[pc++]]; break;
            case PUT: variables[program[pc++]] = *top--; break;
            case ADD: --top, top[0] += top[1]; break;
            case MULTIPLY: --top, top[0] *= top[1]; break;
            case AND: --top, top[0] &= top[1]; break;
            case HALVE: *top /= 2; break;
            case JUMP: pc = program[pc]; break;
            case JUMP_IF_ZERO: pc = *top-- == 0 ? program[pc] : pc + 1; break;
            case JUMP_IF_ONE: pc = *top-- == 1 ? program[pc] : pc + 1; break;
            default: return variables[STEPS];
        }
    }
}

uint32_t run(void) {
    uint32_t checksum = 0;
    for (uint32_t number = 1; number < 30000; ++number) checksum = mix(checksum, interpret(number));
    return checksum;
}
