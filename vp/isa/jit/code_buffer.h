// Executable memory, filled from the front with one piece of assembled code after another.
#pragma once

#include <asmjit/x86.h>

#include <cstddef>
#include <cstdint>

namespace pqvp::isa::jit {

class CodeBuffer : asmjit::ErrorHandler {
public:
    static constexpr size_t capacity = size_t{16} << 20;

    CodeBuffer();
    ~CodeBuffer() override;
    CodeBuffer(const CodeBuffer&) = delete;
    CodeBuffer& operator=(const CodeBuffer&) = delete;

    /// Whether the code of the longest block would still fit.
    bool has_room() const { return capacity - used_ >= max_piece; }
    void clear() { used_ = 0; }
    uint8_t* data() const { return data_; }

    /// Starts a piece. Its jumps may name the addresses of earlier pieces.
    asmjit::x86::Assembler& begin();
    /// Makes the piece executable, and returns its start.
    uint8_t* commit();
    /// Where the piece's next instruction will lie.
    uint8_t* position() const { return piece_ + assembler_.offset(); }

    /// Redirects the jump whose 32-bit displacement ends at `end`.
    static void redirect(uint8_t* end, const uint8_t* target);
    /// Overwrites five bytes of code with a jump.
    static void divert(uint8_t* code, const uint8_t* target);

private:
    static constexpr size_t max_piece = size_t{64} << 10;

    void handleError(asmjit::Error error, const char* message, asmjit::BaseEmitter* origin) override;

    uint8_t* data_ = nullptr;
    uint8_t* piece_ = nullptr;
    size_t used_ = 0;
    asmjit::CodeHolder code_;
    asmjit::x86::Assembler assembler_;
};

}  // namespace pqvp::isa::jit
