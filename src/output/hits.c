#include "output/hits.h"

#include "input/shown.h"
#include "output/escape.h"
#include "output/parameters.h"

/* ---- Hits ---- */

static inline void put_member(kl_buffer *out, const char *before, klynge_text value) {
    kl_put_string(out, before);
    kl_put_json_string(out, value);
}

static void put_hit_json(kl_buffer *out, const klynge_hit *hit) {
    put_member(out, "{\"id\":", hit->id);
    put_member(out, ",\"url\":", hit->url);
    put_member(out, ",\"title\":", hit->title);
    put_member(out, ",\"snippet\":", hit->snippet);
    kl_put_string(out, ",\"highlights\":[");
    for (size_t i = 0; i < hit->highlight_count; i++) {
        kl_put_string(out, i ? ",[" : "[");
        kl_put_count(out, hit->highlights[i].start);
        kl_put_string(out, ",");
        kl_put_count(out, hit->highlights[i].end);
        kl_put_string(out, "]");
    }
    kl_put_string(out, "],\"score\":");
    kl_put_score(out, hit->score);
    kl_put_string(out, "}");
}

void kl_put_hits_json(kl_buffer *out, const klynge_hits *hits) {
    kl_put_format(out, ",\"total\":%zu,\"hits\":[", hits->total);
    for (size_t i = 0; i < hits->count; i++) {
        kl_put(out, ",", i > 0);
        put_hit_json(out, &hits->hits[i]);
    }
    kl_put_string(out, "]");
}

void kl_put_hit_text(kl_buffer *out, const klynge_hit *hit, int indent) {
    if (hit->title.length) {
        kl_put_plain(out, hit->title, KL_TITLE_WIDTH);
        kl_put_format(out, "\n%*s", indent, "");
    }
    kl_put_plain(out, hit->url.length ? hit->url : hit->id, SIZE_MAX);
    kl_put_string(out, "\n");
    kl_buffer snippet = {0};
    kl_put_plain(&snippet, hit->snippet, SIZE_MAX);
    if (snippet.count) {
        kl_put_format(out, "%*s", indent, "");
        kl_put_wrapped(out, snippet.items, indent);
    }
    out->failed |= snippet.failed;
    kl_buffer_free(&snippet);
}

/* ---- Terms ---- */

void kl_write_terms_text(kl_buffer *out, const klynge_terms *terms) {
    kl_put_string(out, "documents      idf  word\n");
    for (size_t i = 0; i < terms->count; i++) {
        kl_put_format(out, "%9u %8.4f  ", terms->terms[i].documents, terms->terms[i].idf);
        kl_put_plain(out, terms->terms[i].word, SIZE_MAX);
        kl_put_string(out, "\n");
    }
}

void kl_write_terms_json(kl_buffer *out, const klynge_terms *terms) {
    kl_put_format(out, "{\"documents\":%zu,\"terms\":[", terms->document_count);
    for (size_t i = 0; i < terms->count; i++) {
        const klynge_term *term = &terms->terms[i];
        put_member(out, i ? ",{\"word\":" : "{\"word\":", term->word);
        kl_put_format(out, ",\"documents\":%u,\"idf\":%.6g}", term->documents, term->idf);
    }
    kl_put_string(out, "]}\n");
}

void kl_write_terms_csv(kl_buffer *out, const klynge_terms *terms) {
    kl_put_string(out, "word,documents,idf\n");
    for (size_t i = 0; i < terms->count; i++) {
        kl_put_csv_cell(out, terms->terms[i].word);
        kl_put_format(out, ",%u,%.6g\n", terms->terms[i].documents, terms->terms[i].idf);
    }
}

void kl_write_stop_list(kl_buffer *out, const klynge_terms *terms) {
    for (size_t i = 0; i < terms->count; i++) {
        kl_put_plain(out, terms->terms[i].word, SIZE_MAX);
        kl_put_string(out, "\n");
    }
}
