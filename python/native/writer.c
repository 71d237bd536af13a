/* Writing an index. IndexWriter sees to it that one thread at a time uses a writer. */
#include "native.h"

#include <unistd.h>

#include "index/write/sources.h"

#define WRITER "klynge.writer"

typedef struct {
    klynge_context *context;
    klynge_writer *writer;
    pid_t owner;
} writing;

static void free_writing(writing *self) {
    klynge_writer_free(self->writer);
    klynge_free(self->context);
    free(self);
}

/* In a forked child, freeing would remove the parent's drafts and give up its lock. */
static void free_capsule(PyObject *capsule) {
    writing *self = PyCapsule_GetPointer(capsule, WRITER);
    if (self->owner == getpid())
        free_writing(self);
}

/* A converter for "O&". */
static int writing_in(PyObject *capsule, writing **self) {
    *self = PyCapsule_GetPointer(capsule, WRITER);
    return *self != NULL;
}

PyObject *kl_py_open_writer(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *path = NULL;
    const char *parameters = NULL;
    if (!PyArg_ParseTuple(arguments, "ys", &path, &parameters))
        return NULL;
    writing *self = malloc(sizeof *self);
    if (!self)
        return PyErr_NoMemory();
    *self = (writing){.context = klynge_new(), .owner = getpid()};
    kl_stay stay;
    if (kl_enter(&stay, parameters) && (self->context || kl_fail_memory(&stay.error)) &&
        kl_apply_settings(&stay.settings, self->context, &stay.error))
        kl_check(&stay, self->context, klynge_open_writer(self->context, path, &self->writer));
    PyObject *capsule = kl_leave(&stay) ? PyCapsule_New(self, WRITER, free_capsule) : NULL;
    if (!capsule)
        free_writing(self);
    return capsule;
}

/* Puts `set`, or else what is at `path`. */
static PyObject *put(const writing *self, const kl_set *set, char *path, const char *parameters) {
    klynge_changes changes = {{0}};
    kl_stay stay;
    if (kl_enter(&stay, parameters) &&
        kl_set_up_reader(&stay.settings, &stay.reader, &stay.error)) {
        const kl_setting *named = kl_last_setting(&stay.settings, "fields");
        if (set)
            kl_put_set(self->writer, &stay.reader, set, named, &changes, &stay.error);
        else
            kl_put_sources(self->writer, &stay.reader, &path, 1, named, &changes, &stay.error);
    }
    const size_t *of = changes.of;
    return kl_leave(&stay) ? Py_BuildValue("nnn", of[KLYNGE_ADDED] + of[KLYNGE_ID_REPEATED],
                                           of[KLYNGE_REPLACED], of[KLYNGE_UNCHANGED])
                           : NULL;
}

PyObject *kl_py_put_documents(PyObject *Py_UNUSED(module), PyObject *arguments) {
    writing *self = NULL;
    PyObject *documents = NULL;
    const char *parameters = NULL;
    if (!PyArg_ParseTuple(arguments, "O&Os", writing_in, &self, &documents, &parameters))
        return NULL;
    const kl_set *set = PyCapsule_GetPointer(documents, KL_DOCUMENTS);
    return set ? put(self, set, NULL, parameters) : NULL;
}

PyObject *kl_py_put_file(PyObject *Py_UNUSED(module), PyObject *arguments) {
    writing *self = NULL;
    char *path = NULL;
    const char *parameters = NULL;
    if (!PyArg_ParseTuple(arguments, "O&ys", writing_in, &self, &path, &parameters))
        return NULL;
    return put(self, NULL, path, parameters);
}

PyObject *kl_py_delete(PyObject *Py_UNUSED(module), PyObject *arguments) {
    writing *self = NULL;
    klynge_text id;
    if (!PyArg_ParseTuple(arguments, "O&s#", writing_in, &self, &id.bytes, &id.length))
        return NULL;
    size_t deleted = 0;
    kl_stay stay;
    if (kl_enter(&stay, NULL))
        kl_check(&stay, self->context, klynge_delete(self->writer, id, &deleted));
    return kl_leave(&stay) ? PyLong_FromSize_t(deleted) : NULL;
}

PyObject *kl_py_commit(PyObject *Py_UNUSED(module), PyObject *arguments) {
    writing *self = NULL;
    int merge_all = 0;
    if (!PyArg_ParseTuple(arguments, "O&p", writing_in, &self, &merge_all))
        return NULL;
    kl_stay stay;
    if (kl_enter(&stay, NULL))
        kl_check(&stay, self->context, klynge_commit(self->writer, merge_all));
    return kl_leave(&stay) ? Py_NewRef(Py_None) : NULL;
}
