/* SPDX-License-Identifier: MIT
 *
 * The C boundary between a host and an environment. C++ authors include <envstudio/sdk.h> instead.
 *
 * The host owns all JSON: an environment reads typed values and writes typed events through es_host.
 * Structs and the description only ever grow at their end, together with ENVSTUDIO_ABI_VERSION, and a host
 * loads every version up to its own. Calls on one instance never overlap, but may come from different
 * threads.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ENVSTUDIO_ABI_VERSION 2

/* The symbol that a plugin exports, as `const es_environment *envstudio_environment(void)`. */
#define ENVSTUDIO_ENTRY_POINT "envstudio_environment"

typedef struct es_value es_value;
typedef struct es_sink es_sink;

/* UTF-8, not terminated. */
typedef struct es_text
{
    const char *data;
    size_t size;
} es_text;

typedef struct es_host
{
    /* Input has been checked against its schema, and lives until the call returns. */
    int (*is_null)(const es_value *value);
    int (*read_boolean)(const es_value *value);
    int (*read_integer)(const es_value *value, int64_t *result); /* 0 if it does not fit */
    double (*read_number)(const es_value *value);
    es_text (*read_text)(const es_value *value);
    size_t (*count)(const es_value *list_or_map);
    const es_value *(*item)(const es_value *list_or_map, size_t index);
    es_text (*key)(const es_value *map, size_t index);
    const es_value *(*member)(const es_value *map, es_text key); /* NULL if absent */

    void (*write_null)(es_sink *sink);
    void (*write_boolean)(es_sink *sink, int value);
    void (*write_integer)(es_sink *sink, int64_t value);
    void (*write_number)(es_sink *sink, double value);
    void (*write_text)(es_sink *sink, es_text value);
    void (*write_key)(es_sink *sink, es_text key);
    void (*begin_list)(es_sink *sink);
    void (*end_list)(es_sink *sink);
    void (*begin_map)(es_sink *sink);
    void (*end_map)(es_sink *sink);
} es_host;

typedef struct es_call
{
    const es_host *host;
    const es_value *input; /* reset arguments, action or tool arguments */
    es_sink *output;       /* takes one value: description, observation, state or tool result */
    es_sink *metadata;     /* takes one map, or nothing */
    es_sink *error;        /* takes one text when the function fails */
    uint64_t seed;         /* given to reset */
    double reward;         /* set by the environment, like the next two */
    int has_reward;
    int done;
} es_call;

/* Functions return 1 on success and 0 on failure. */
typedef struct es_environment
{
    uint32_t abi_version;
    const void *data; /* handed back to create */

    /* Writes a map: name, description, version, short_steps, max_sessions, the JSON Schemas reset,
     * reset_observation and state, and either the schemas action and observation or a list tools of
     * maps with name, description and input_schema. From version 2 it may have a list splits of maps with
     * name and a list tasks. The input of reset then always has the split and index of a listed task. */
    int (*describe)(es_call *call);
    int (*create)(const void *data, void **instance, es_call *call);
    void (*destroy)(void *instance);
    int (*reset)(void *instance, es_call *call);
    int (*step)(void *instance, es_call *call);
    int (*call_tool)(void *instance, size_t index, es_call *call);
    int (*state)(void *instance, es_call *call);
} es_environment;

#ifdef __cplusplus
}
#endif
