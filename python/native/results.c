/* Results and hits as tuples and lists, which klynge/_results.py names. */
#include "native.h"

#include "input/shown.h"
#include "output/escape.h"

enum { TITLES_KEPT = 3, TITLE_WIDTH = 100 };

PyObject *kl_to_list(const void *items, size_t count, kl_item_maker *make) {
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        PyObject *item = make(items, i);
        if (!item || PyList_SetItem(list, (Py_ssize_t)i, item))
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *make_position(const void *positions, size_t i) {
    return PyLong_FromLong(((const uint32_t *)positions)[i]);
}

static PyObject *make_strength(const void *strengths, size_t i) {
    return PyFloat_FromDouble(((const float *)strengths)[i]);
}

static PyObject *make_string(const void *strings, size_t i) {
    return kl_to_str(kl_text_of(((const char *const *)strings)[i]));
}

static PyObject *make_merge(const void *merges, size_t i) {
    const klynge_merge *merge = (const klynge_merge *)merges + i;
    return Py_BuildValue("IIdI", merge->left, merge->right, merge->height, merge->size);
}

/* An array of the result's, with the answer that its positions refer to. */
typedef struct {
    const kl_answer *answer;
    const void *items;
    kl_buffer *room;
} part;

static PyObject *to_plain(klynge_text text, size_t width) {
    kl_buffer line = {0};
    kl_put_plain(&line, text, width);
    PyObject *string =
        line.failed ? PyErr_NoMemory() : kl_to_str((klynge_text){line.items, line.count});
    kl_buffer_free(&line);
    return string;
}

PyObject *kl_py_plain(PyObject *Py_UNUSED(module), PyObject *arguments) {
    klynge_text text;
    return PyArg_ParseTuple(arguments, "s#", &text.bytes, &text.length) ? to_plain(text, SIZE_MAX)
                                                                        : NULL;
}

static PyObject *make_title(const void *positions, size_t i) {
    const part *of = positions;
    uint32_t record = ((const uint32_t *)of->items)[i];
    const kl_set *set = of->answer->set;
    of->room->count = 0;
    klynge_text title = kl_shown_text(&set->records.items[record],
                                      kl_record_title(set, of->answer->fields, record), of->room);
    return of->room->failed ? PyErr_NoMemory() : to_plain(kl_trim(title), TITLE_WIDTH);
}

static PyObject *to_titles(const part *whole, const uint32_t *positions, size_t count) {
    return kl_to_list(&(part){whole->answer, positions, whole->room}, KL_MIN(count, TITLES_KEPT),
                      make_title);
}

static PyObject *make_cluster(const void *clusters, size_t i) {
    const part *of = clusters;
    const klynge_cluster *cluster = (const klynge_cluster *)of->items + i;
    return Py_BuildValue("NNdNNNN", kl_to_list(cluster->labels, cluster->label_count, make_string),
                         kl_to_list(cluster->words, cluster->word_count, make_string),
                         cluster->score,
                         kl_to_list(cluster->documents, cluster->size, make_position),
                         kl_to_list(cluster->strengths, cluster->size, make_strength),
                         to_titles(of, cluster->documents, cluster->size),
                         kl_to_list(&(part){of->answer, cluster->clusters, of->room},
                                    cluster->cluster_count, make_cluster));
}

static PyObject *make_id(const void *whole, size_t record) {
    const part *of = whole;
    klynge_text id = kl_record_id(of->answer->set, of->answer->fields, record, of->room);
    return of->room->failed ? PyErr_NoMemory() : kl_to_str(id);
}

static PyObject *to_field_names(const kl_answer *answer) {
    const kl_strings *names = &answer->set->fields;
    PyObject *list = PyList_New(0);
    for (uint32_t field = 0; list && field < kl_strings_count(names); field++) {
        kl_role role = answer->fields->roles[field];
        if (role != KL_ROLE_TEXT && role != KL_ROLE_URL)
            continue;
        PyObject *name = kl_to_str(kl_strings_get(names, field));
        if (!name || PyList_Append(list, name))
            Py_CLEAR(list);
        Py_XDECREF(name);
    }
    return list;
}

PyObject *kl_to_result(const kl_answer *answer) {
    const klynge_result *result = answer->result;
    kl_buffer room = {0};
    part whole = {answer, result->clusters, &room};
    bool has_ids = !answer->hits && answer->fields->has_ids;
    PyObject *parts = Py_BuildValue(
        "NNnNNN", kl_to_list(&whole, result->cluster_count, make_cluster),
        kl_to_list(result->unassigned, result->unassigned_count, make_position),
        (Py_ssize_t)result->document_count,
        has_ids ? kl_to_list(&whole, result->document_count, make_id) : Py_NewRef(Py_None),
        to_field_names(answer), kl_to_list(result->merges, result->merge_count, make_merge));
    kl_buffer_free(&room);
    return parts;
}

/* Takes over the items, which may be NULL. Py_BuildValue would parse a format for each hit. */
static PyObject *to_tuple(size_t count, PyObject *const *items) {
    PyObject *tuple = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; i < count; i++) {
        if (!items[i])
            Py_CLEAR(tuple);
        if (tuple)
            PyTuple_SetItem(tuple, (Py_ssize_t)i, items[i]);
        else
            Py_XDECREF(items[i]);
    }
    return tuple;
}

static PyObject *make_span(const void *spans, size_t i) {
    const klynge_span *span = (const klynge_span *)spans + i;
    return to_tuple(2, (PyObject *[]){PyLong_FromLong(span->start), PyLong_FromLong(span->end)});
}

static PyObject *make_hit(const void *hits, size_t i) {
    const klynge_hit *hit = (const klynge_hit *)hits + i;
    PyObject *items[] = {kl_to_str(hit->id),
                         kl_to_str(hit->url),
                         kl_to_str(hit->title),
                         kl_to_str(hit->snippet),
                         kl_to_list(hit->highlights, hit->highlight_count, make_span),
                         PyFloat_FromDouble(hit->score)};
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
    return to_tuple(KL_COUNT(items), items);
}

PyObject *kl_to_hits(const klynge_hits *hits) {
    return kl_to_list(hits->hits, hits->count, make_hit);
}
