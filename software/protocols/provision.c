#include "protocols/provision.h"

#include "runtime/span.h"
#include "schemes/scheme.h"

Settings provision_settings(const Kem* kem, Keys keys) {
    Settings settings = {.protocol = {'p', 'q', 'v', 'p', ' ', 'k', 'e', 'm'}, .version = 1, .keys = keys};
    strncpy(settings.scheme, kem->scheme->name, sizeof settings.scheme);
    return settings;
}

Message provision_message(Provision* provision, const Kem* kem, Keys keys) {
    const size_t bytes = sizeof(Settings) + (keys & KEYS_STATIC ? kem->sizes.public_key : 0);
    return (Message){MESSAGE_PROVISION, (uint8_t*)&provision->body, bytes};
}

Result provision_hash(Provision* provision, const Kem* kem, Keys keys) {
    const Message message = provision_message(provision, kem, keys);
    span_compute("derive");
    const Result result = kem->hash(kem, 0, KEM_SHA3_256, provision->context, message.body, message.bytes, 0);
    span_end();
    return result;
}
