/* Clustering and models. */
#include "native.h"

#include "base/file.h"
#include "cluster/model/model.h"
#include "output/parameters.h"

#define MODEL "klynge.model"

enum { LARGE_SET = 32 << 20 };

typedef struct {
    const kl_set *set;
    const char *parameters;
    const klynge_model *model; /* NULL to cluster */
    kl_buffer *new_model;      /* NULL for none */
} job;

/* The caller's parameters outrank those of a request that came from a file. */
static bool find_clusters(kl_stay *stay, const job *self, kl_fields *fields,
                          klynge_result **result) {
    klynge_context *context = stay->context;
    const kl_set *set = self->set;
    const kl_setting *named = kl_last_setting(&stay->settings, "fields");
    stay->large = set->size > LARGE_SET;
    kl_read_for_model(context, self->model);
    return kl_apply_settings(&set->settings, context, &stay->error) &&
           kl_apply_settings(&stay->settings, context, &stay->error) &&
           kl_choose_fields(set, named ? named : kl_last_setting(&set->settings, "fields"), NULL,
                            fields, &stay->error) &&
           kl_add_records(context, set, fields, &stay->error) &&
           kl_check(stay, context,
                    self->model ? klynge_assign(context, self->model, result)
                                : klynge_run(context, result)) &&
           (!self->new_model ||
            kl_check(stay, context, kl_encode_model(context, *result, self->new_model)));
}

static PyObject *answer(const job *self) {
    kl_fields fields = {0};
    klynge_result *result = NULL;
    kl_stay stay;
    if (kl_enter(&stay, self->parameters))
        find_clusters(&stay, self, &fields, &result);
    PyObject *parts =
        kl_leave(&stay)
            ? kl_to_result(&(kl_answer){.result = result, .set = self->set, .fields = &fields})
            : NULL;
    klynge_result_free(result);
    kl_fields_free(&fields);
    return parts;
}

PyObject *kl_py_cluster(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *documents = NULL;
    int with_model = 0;
    job self = {0};
    if (!PyArg_ParseTuple(arguments, "Osp", &documents, &self.parameters, &with_model))
        return NULL;
    kl_buffer model = {0};
    self.new_model = with_model ? &model : NULL;
    self.set = PyCapsule_GetPointer(documents, KL_DOCUMENTS);
    PyObject *parts = self.set ? answer(&self) : NULL;
    PyObject *both = Py_BuildValue("Ny#", parts, model.count ? model.items : "", model.count);
    kl_buffer_free(&model);
    return both;
}

PyObject *kl_py_assign(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *model = NULL;
    PyObject *documents = NULL;
    job self = {0};
    if (!PyArg_ParseTuple(arguments, "OOs", &model, &documents, &self.parameters))
        return NULL;
    self.model = PyCapsule_GetPointer(model, MODEL);
    self.set = self.model ? PyCapsule_GetPointer(documents, KL_DOCUMENTS) : NULL;
    return self.set ? answer(&self) : NULL;
}

static void free_model(PyObject *capsule) {
    klynge_model_free(PyCapsule_GetPointer(capsule, MODEL));
}

PyObject *kl_py_decode_model(PyObject *Py_UNUSED(module), PyObject *arguments) {
    klynge_text bytes;
    const char *name = NULL;
    if (!PyArg_ParseTuple(arguments, "y#y", &bytes.bytes, &bytes.length, &name))
        return NULL;
    kl_stay stay;
    klynge_model *model = kl_enter(&stay, NULL) ? kl_decode_model(bytes, name, &stay.error) : NULL;
    PyObject *capsule = kl_leave(&stay) ? PyCapsule_New(model, MODEL, free_model) : NULL;
    if (!capsule)
        klynge_model_free(model);
    return capsule;
}

PyObject *kl_py_write_file(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *path = NULL;
    klynge_text bytes;
    if (!PyArg_ParseTuple(arguments, "yy#", &path, &bytes.bytes, &bytes.length))
        return NULL;
    kl_stay stay;
    if (kl_enter(&stay, NULL))
        kl_write_file(path, bytes, &stay.error);
    return kl_leave(&stay) ? Py_NewRef(Py_None) : NULL;
}

PyObject *kl_py_parameters(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    kl_buffer json = {0};
    kl_write_parameters_json(&json, NULL);
    PyObject *text = json.failed ? PyErr_NoMemory() : kl_to_str(kl_text_of(json.items));
    kl_buffer_free(&json);
    return text;
}
