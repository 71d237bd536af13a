#include "output/answer.h"

void kl_put_each_record(kl_buffer *out, const kl_answer *answer,
                        void (*put)(void *user, size_t document, size_t record), void *user) {
    for (size_t document = 0; document < answer->result->document_count && !out->failed;) {
        out->failed = answer->turn && !answer->turn(answer->user, document, out);
        for (size_t record = 0; record < answer->set->records.count && !out->failed; record++)
            put(user, document++, record);
    }
}
