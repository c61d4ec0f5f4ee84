#include "model.h"
#include "support.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    bool is_text = size && data[0] == '{';
    return is_text && seed % 5 ? mutate_json(data, size, max_size, seed)
                               : LLVMFuzzerMutate(data, size, max_size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_model("model.gltf", data, size);
}
