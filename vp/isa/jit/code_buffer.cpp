#include "vp/isa/jit/code_buffer.h"

#include <cstring>
#include <stdexcept>
#include <string>

namespace pqvp::isa::jit {
namespace {

constexpr size_t piece_alignment = 32;

void check(asmjit::Error error, const char* what) {
    if (error != asmjit::kErrorOk) {
        throw std::runtime_error(std::string("the JIT cannot ") + what + ": " +
                                 asmjit::DebugUtils::errorAsString(error));
    }
}

}  // namespace

CodeBuffer::CodeBuffer() {
    void* memory = nullptr;
    check(asmjit::VirtMem::alloc(&memory, capacity, asmjit::VirtMem::MemoryFlags::kAccessRWX),
          "get executable memory");
    data_ = static_cast<uint8_t*>(memory);
}

CodeBuffer::~CodeBuffer() { asmjit::VirtMem::release(data_, capacity); }

asmjit::x86::Assembler& CodeBuffer::begin() {
    piece_ = data_ + used_;
    code_.reset();
    check(code_.init(asmjit::Environment::host(), reinterpret_cast<uintptr_t>(piece_)), "start");
    code_.setErrorHandler(this);
    check(code_.attach(&assembler_), "start");
    return assembler_;
}

uint8_t* CodeBuffer::commit() {
    const size_t size = code_.codeSize();
    check(size <= max_piece ? asmjit::kErrorOk : asmjit::kErrorTooLarge, "place its code");
    check(code_.relocateToBase(reinterpret_cast<uintptr_t>(piece_)), "place its code");
    check(code_.copyFlattenedData(piece_, size), "place its code");
    used_ += asmjit::Support::alignUp(size, piece_alignment);
    return piece_;
}

void CodeBuffer::redirect(uint8_t* end, const uint8_t* target) {
    const auto displacement = static_cast<int32_t>(target - end);
    std::memcpy(end - sizeof displacement, &displacement, sizeof displacement);
}

void CodeBuffer::divert(uint8_t* code, const uint8_t* target) {
    constexpr uint8_t jmp_rel32 = 0xe9;
    code[0] = jmp_rel32;
    redirect(code + 5, target);
}

void CodeBuffer::handleError(asmjit::Error error, const char* /*message*/, asmjit::BaseEmitter* /*origin*/) {
    check(error, "encode an instruction");
}

}  // namespace pqvp::isa::jit
