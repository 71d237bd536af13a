/* Reading an index. */
#include "native.h"

#include "index/request.h"

#define INDEX "klynge.index"

static void free_index(PyObject *capsule) {
    klynge_index_free(PyCapsule_GetPointer(capsule, INDEX));
}

/* A converter for "O&". */
static int index_in(PyObject *capsule, klynge_index **index) {
    *index = PyCapsule_GetPointer(capsule, INDEX);
    return *index != NULL;
}

PyObject *kl_py_open_index(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *path = NULL;
    if (!PyArg_ParseTuple(arguments, "y", &path))
        return NULL;
    klynge_index *index = NULL;
    kl_stay stay;
    if (kl_enter(&stay, NULL))
        kl_check(&stay, stay.context, klynge_open_index(stay.context, path, &index));
    PyObject *capsule = kl_leave(&stay) ? PyCapsule_New(index, INDEX, free_index) : NULL;
    if (!capsule)
        klynge_index_free(index);
    return capsule;
}

PyObject *kl_py_search(PyObject *Py_UNUSED(module), PyObject *arguments) {
    enum { MANY_HITS = 50000 };
    klynge_index *index = NULL;
    klynge_text query;
    const char *parameters = NULL;
    if (!PyArg_ParseTuple(arguments, "O&s#s", index_in, &index, &query.bytes, &query.length,
                          &parameters))
        return NULL;
    kl_search_request request = KL_SEARCH_REQUEST_DEFAULTS;
    kl_found found = {0};
    kl_stay stay;
    if (kl_enter(&stay, parameters) &&
        kl_apply_search_settings(&stay.settings, &request, stay.context, &stay.error) &&
        kl_find(stay.context, index, query, &request, &found, &stay.error))
        stay.large = found.hits->count > MANY_HITS;
    kl_answer answer = {found.result, &found.set, &found.fields, .hits = found.hits};
    PyObject *parts = kl_leave(&stay) ? kl_to_result(&answer) : NULL;
    PyObject *all =
        parts ? Py_BuildValue("NNn", parts, kl_to_hits(found.hits), (Py_ssize_t)found.hits->total)
              : NULL;
    kl_found_free(&found);
    return all;
}

static PyObject *make_term(const void *terms, size_t i) {
    const klynge_term *term = (const klynge_term *)terms + i;
    return Py_BuildValue("NId", kl_to_str(term->word), term->documents, term->idf);
}

PyObject *kl_py_terms(PyObject *Py_UNUSED(module), PyObject *arguments) {
    klynge_index *index = NULL;
    double share = 0;
    if (!PyArg_ParseTuple(arguments, "O&d", index_in, &index, &share))
        return NULL;
    klynge_terms *terms = NULL;
    kl_stay stay;
    if (kl_enter(&stay, NULL))
        kl_check(&stay, stay.context, klynge_list_terms(stay.context, index, share, &terms));
    PyObject *list =
        kl_leave(&stay) && terms ? kl_to_list(terms->terms, terms->count, make_term) : NULL;
    klynge_terms_free(terms);
    return list;
}

PyObject *kl_py_check_index(PyObject *Py_UNUSED(module), PyObject *capsule) {
    klynge_index *index = NULL;
    if (!index_in(capsule, &index))
        return NULL;
    kl_stay stay;
    if (kl_enter(&stay, NULL))
        kl_check(&stay, stay.context, klynge_check_index(stay.context, index));
    return kl_leave(&stay) ? Py_NewRef(Py_None) : NULL;
}
