/* Python's objects to a set of records: the same set that their JSON would give. */
#include "native.h"

#include <math.h>

#include "input/limits.h"
#include "input/paragraphs.h"

typedef struct {
    kl_set set;
    char source[]; /* its records point here */
} owned_set;

static void free_set(PyObject *capsule) {
    owned_set *owned = PyCapsule_GetPointer(capsule, KL_DOCUMENTS);
    kl_set_free(&owned->set);
    free(owned);
}

static PyObject *new_set(const char *source, owned_set **owned) {
    *owned = calloc(1, sizeof **owned + strlen(source) + 1);
    if (!*owned)
        return PyErr_NoMemory();
    memcpy((*owned)->source, source, strlen(source) + 1);
    PyObject *capsule = PyCapsule_New(*owned, KL_DOCUMENTS, free_set);
    if (!capsule)
        free(*owned);
    return capsule;
}

/* ---- From objects ---- */

/* A step that fails has either set an exception or filled `error`. */
typedef struct {
    kl_set *set;
    PyObject *simplify; /* turns any other object into one that add_value() knows */
    kl_place place;
    kl_buffer name; /* the dotted path to the value at hand */
    int depth;
    kl_error error;
} walker;

/* `*kept` is NULL, or holds the bytes of a string that has no UTF-8, such as half a pair. */
static bool bytes_of(PyObject *string, klynge_text *text, PyObject **kept) {
    Py_ssize_t length = 0;
    const char *bytes = PyUnicode_AsUTF8AndSize(string, &length);
    *kept = NULL;
    if (!bytes && PyErr_ExceptionMatches(PyExc_UnicodeEncodeError)) {
        PyErr_Clear();
        *kept = PyUnicode_AsEncodedString(string, "utf-8", "replace");
        bytes = *kept ? PyBytes_AsString(*kept) : NULL;
        length = *kept ? PyBytes_Size(*kept) : 0;
    }
    *text = (klynge_text){bytes, (size_t)length};
    return bytes;
}

static bool add_cell(walker *self, klynge_text text) {
    if (text.length > (size_t)KL_MOST_HELD_MIB << 20)
        return kl_fail_at(&self->error, KLYNGE_TOO_LARGE, self->place,
                          "a value of more than %d MiB", KL_MOST_HELD_MIB);
    klynge_text name =
        self->name.count ? (klynge_text){self->name.items, self->name.count} : kl_text_of("text");
    uint32_t field = kl_set_add_field(self->set, name, self->place, &self->error);
    return field != KL_NONE && kl_set_add_cell(self->set, field, text, &self->error);
}

static bool put_name(walker *self, klynge_text key) {
    kl_put(&self->name, ".", self->name.count > 0);
    kl_put(&self->name, key.bytes, key.length);
    return !self->name.failed || kl_fail_memory(&self->error);
}

/* Hands str(object) to `use`. */
static bool with_str(walker *self, PyObject *object, bool (*use)(walker *, klynge_text)) {
    PyObject *string = PyUnicode_Check(object) ? Py_NewRef(object) : PyObject_Str(object);
    PyObject *kept = NULL;
    klynge_text text;
    bool used = string && bytes_of(string, &text, &kept) && use(self, text);
    Py_XDECREF(kept);
    Py_XDECREF(string);
    return used;
}

/* pandas turns a column of whole numbers into floats if one is missing; an id must stay 7. */
static bool add_float(walker *self, PyObject *value) {
    double number = PyFloat_AsDouble(value);
    if (isnan(number))
        return add_cell(self, kl_text_of(""));
    if (number != floor(number) || fabs(number) > 1e15)
        return with_str(self, value, add_cell);
    char digits[24];
    snprintf(digits, sizeof digits, "%lld", (long long)number);
    return add_cell(self, kl_text_of(digits));
}

static bool add_value(walker *self, PyObject *value);

/* Holds on to both, since add_value() may run code that changes their container. */
static bool add_member(walker *self, PyObject *key, PyObject *value) {
    size_t prefix = self->name.count;
    Py_INCREF(key);
    Py_INCREF(value);
    bool added = with_str(self, key, put_name) && add_value(self, value);
    Py_DECREF(key);
    Py_DECREF(value);
    self->name.count = prefix;
    return added;
}

static bool add_members(walker *self, PyObject *dict) {
    PyObject *key = NULL;
    PyObject *value = NULL;
    for (Py_ssize_t at = 0; PyDict_Next(dict, &at, &key, &value);)
        if (!add_member(self, key, value))
            return false;
    return true;
}

/* Takes over `value`, which may be NULL after an exception. */
static bool add_new_value(walker *self, PyObject *value) {
    bool added = value && add_value(self, value);
    Py_XDECREF(value);
    return added;
}

static bool add_items(walker *self, PyObject *list) {
    for (Py_ssize_t i = 0; i < PyList_Size(list); i++)
        if (!add_new_value(self, PySequence_GetItem(list, i)))
            return false;
    return PyList_Size(list) || add_cell(self, kl_text_of(""));
}

static bool add_compound(walker *self, PyObject *value) {
    if (PyDict_Check(value))
        return add_members(self, value);
    if (PyList_Check(value))
        return add_items(self, value);
    return add_new_value(self, PyObject_CallFunction(self->simplify, "Onn", value,
                                                     (Py_ssize_t)self->place.line - 1,
                                                     (Py_ssize_t)self->name.count));
}

static bool add_value(walker *self, PyObject *value) {
    if (PyBool_Check(value))
        return add_cell(self, kl_text_of(value == Py_True ? "true" : "false"));
    if (PyUnicode_Check(value) || PyLong_Check(value))
        return with_str(self, value, add_cell);
    if (value == Py_None)
        return add_cell(self, kl_text_of(""));
    if (PyFloat_Check(value))
        return add_float(self, value);
    bool added = ++self->depth <= KL_MOST_NESTING
                     ? add_compound(self, value)
                     : kl_fail_at(&self->error, KLYNGE_TOO_LARGE, self->place,
                                  "values nested more than %d deep", KL_MOST_NESTING);
    self->depth--;
    return added;
}

static bool add_row(walker *self, PyObject *names, PyObject *row) {
    for (Py_ssize_t i = 0; i < PyTuple_Size(names); i++) {
        PyObject *value = PyTuple_GetItem(row, i);
        if (!value || !add_member(self, PyTuple_GetItem(names, i), value))
            return false;
    }
    return true;
}

static bool add_documents(walker *self, PyObject *iterator, PyObject *names) {
    bool added = true;
    for (PyObject *item = NULL; added && (item = PyIter_Next(iterator));) {
        self->place.line++;
        added = !PyErr_CheckSignals() && kl_set_add_record(self->set, self->place, &self->error) &&
                (names == Py_None ? add_value(self, item) : add_row(self, names, item));
        Py_DECREF(item);
    }
    return added ? !PyErr_Occurred() : kl_raise(&self->error);
}

PyObject *kl_py_read_objects(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *documents = NULL;
    PyObject *names = NULL;
    walker self = {0};
    if (!PyArg_ParseTuple(arguments, "OOO", &documents, &names, &self.simplify))
        return NULL;
    owned_set *owned = NULL;
    PyObject *iterator = PyObject_GetIter(documents);
    PyObject *capsule = iterator ? new_set("documents", &owned) : NULL;
    if (capsule) {
        self.set = &owned->set;
        self.place.source = owned->source;
        if (!add_documents(&self, iterator, names))
            Py_CLEAR(capsule);
    }
    Py_XDECREF(iterator);
    kl_buffer_free(&self.name);
    return capsule;
}

/* ---- From a file or folder ---- */

PyObject *kl_py_read_file(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *path = NULL;
    const char *parameters = NULL;
    int to_cluster = 0;
    if (!PyArg_ParseTuple(arguments, "ysp", &path, &parameters, &to_cluster))
        return NULL;
    owned_set *owned = NULL;
    PyObject *capsule = new_set(path, &owned);
    if (!capsule)
        return NULL;
    kl_stay stay;
    if (kl_enter(&stay, parameters) &&
        kl_set_up_reader(&stay.settings, &stay.reader, &stay.error)) {
        if (to_cluster)
            kl_split_lone_document(&stay.reader, path);
        kl_read_set(&stay.reader, (char *[]){owned->source}, 1, &owned->set, &stay.error);
    }
    if (!kl_leave(&stay))
        Py_CLEAR(capsule);
    return capsule;
}

static PyObject *make_field_name(const void *set, size_t field) {
    return kl_to_str(kl_strings_get(&((const kl_set *)set)->fields, (uint32_t)field));
}

PyObject *kl_py_field_names(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const kl_set *set = PyCapsule_GetPointer(capsule, KL_DOCUMENTS);
    return set ? kl_to_list(set, kl_strings_count(&set->fields), make_field_name) : NULL;
}
