// What operations leave behind. The stack must not depend on the secrets; a coprocessor's memory is printed.
#include "drivers/saber.h"
#include "support.h"

enum { STACK_WORDS = 8192, HASH = KEM_DECAPS + 1 };

static Kem kem;
static Exchange exchange;
static Word stack_left[STACK_WORDS];

static __attribute__((noinline)) void run(unsigned operation) {
    if (operation == HASH) {
        CHECK_OK(kem.hash(&kem, 0, KEM_SHA3_256, exchange.sent, exchange.keygen_coins, 96, 96));
    } else {
        exchange_run(&kem, &exchange, (KemOperation)operation);
    }
}

static __attribute__((noinline)) void run_and_keep_stack(unsigned operation) {
    volatile Word* stack;
    // Callees store the caller's registers, which must not differ from one call to the next.
    __asm__ volatile(".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11\nli s\\n, 0\n.endr\nmv %0, sp"
                     : "=r"(stack)
                     :
                     : "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11");
    stack -= STACK_WORDS;
    for (size_t i = 0; i < STACK_WORDS; i++) stack[i] = 0;
    run(operation);
    for (size_t i = 0; i < STACK_WORDS; i++) stack_left[i] = stack[i];
}

static void show_device_memory(void) {
    static Word memory[SABER_DATA_WORDS * SABER_WORD_BYTES / sizeof(Word)];
    DeviceInfo device;
    Saber saber;
    if (node_find(&node, "saber", 0, &device) != RESULT_OK) return;
    saber_init(&saber, device, &node.mover);
    CHECK_OK(saber_read(&saber, memory, 0, sizeof memory));
    show("memory", memory, sizeof memory);
    show("pk", exchange.public_key, kem.sizes.public_key);
    show("ct", exchange.ciphertext, kem.sizes.ciphertext);
}

static void change_secrets(unsigned operation) {
    static WORD_ALIGNED uint8_t key[KEM_MAX_SECRET_KEY_BYTES];
    exchange.keygen_coins[32] ^= 1;  // The seed of s. That of the matrix stays.
    exchange.encaps_coins[0] ^= 1;
    if (operation != KEM_DECAPS) return;
    // With another s and z under the same public key, decapsulation finds another message, and rejects.
    kem.export_key(&kem, key, &exchange.secret_key);
    memset(key, 0, 13 * 8);
    key[kem.sizes.secret_key - 1] ^= 1;
    CHECK_OK(kem.import_key(&kem, &exchange.secret_key, key));
}

static void check(unsigned operation) {
    static Word first[STACK_WORDS];
    run_and_keep_stack(operation);
    memcpy(first, stack_left, sizeof first);
    show_device_memory();
    change_secrets(operation);
    run_and_keep_stack(operation);
    show_device_memory();
    CHECK(same(first, stack_left, sizeof first));
    CHECK(first[0] == 0 && first[STACK_WORDS - 1] != 0);  // The part that was kept is the part that was used.
}

int main(void) {
    boot(&kem);
    exchange_init(&exchange, 1);
    exchange_run(&kem, &exchange, KEM_KEYGEN);  // The first wait of a run also sets the timer.
    for (unsigned operation = KEM_KEYGEN; operation <= HASH; operation++) check(operation);
    return EXIT_PASSED;
}
