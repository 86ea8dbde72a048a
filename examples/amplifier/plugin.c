/* The amplifier as a mono CLAP plugin. Its capture is the file with ".bin" after its own name. */
#include <stdlib.h>
#include <string.h>

#include <clap/clap.h>

#include "amplifier.h"

static char capture_path[4096];

static const clap_plugin_descriptor_t descriptor = {
    .clap_version = CLAP_VERSION_INIT,
    .id = "onnxcc.example.amplifier",
    .name = "onnxcc amplifier",
    .vendor = "onnxcc",
    .version = "1",
    .features =
        (const char *const[]){CLAP_PLUGIN_FEATURE_AUDIO_EFFECT, CLAP_PLUGIN_FEATURE_DISTORTION,
                              CLAP_PLUGIN_FEATURE_MONO, NULL}};

typedef struct {
    clap_plugin_t plugin;
    amplifier amp;
} instance;

static amplifier *amplifier_of(const clap_plugin_t *plugin) {
    return &((instance *)plugin->plugin_data)->amp;
}

static uint32_t count_ports(const clap_plugin_t *plugin, bool is_input) {
    (void)plugin, (void)is_input;
    return 1;
}

/* The ports are no pair, since the model's input and output must not overlap. */
static bool get_port(const clap_plugin_t *plugin, uint32_t index, bool is_input,
                     clap_audio_port_info_t *info) {
    (void)plugin, (void)is_input;
    *info = (clap_audio_port_info_t){.name = "main",
                                     .flags = CLAP_AUDIO_PORT_IS_MAIN,
                                     .channel_count = 1,
                                     .port_type = CLAP_PORT_MONO,
                                     .in_place_pair = CLAP_INVALID_ID};
    return index == 0;
}

static uint32_t get_latency(const clap_plugin_t *plugin) {
    (void)plugin;
    return AMP_Y_DELAY;
}

static const void *get_extension(const clap_plugin_t *plugin, const char *id) {
    static const clap_plugin_audio_ports_t ports = {count_ports, get_port};
    static const clap_plugin_latency_t latency = {get_latency};
    (void)plugin;
    if (!strcmp(id, CLAP_EXT_AUDIO_PORTS))
        return &ports;
    return strcmp(id, CLAP_EXT_LATENCY) ? NULL : &latency;
}

static bool init(const clap_plugin_t *plugin) {
    return !load_capture(amplifier_of(plugin), capture_path);
}

static void destroy(const clap_plugin_t *plugin) {
    free(plugin->plugin_data);
}

static void reset(const clap_plugin_t *plugin) {
    amp_reset(&amplifier_of(plugin)->state);
}

static bool activate(const clap_plugin_t *plugin, double rate, uint32_t fewest, uint32_t most) {
    (void)rate, (void)fewest, (void)most;
    reset(plugin);
    return true;
}

static bool start(const clap_plugin_t *plugin) {
    (void)plugin;
    return true;
}

static void do_nothing(const clap_plugin_t *plugin) {
    (void)plugin;
}

static clap_process_status process(const clap_plugin_t *plugin, const clap_process_t *block) {
    return amplify(amplifier_of(plugin), block->audio_inputs->data32[0],
                   block->audio_outputs->data32[0], block->frames_count)
               ? CLAP_PROCESS_ERROR
               : CLAP_PROCESS_CONTINUE;
}

static uint32_t count_plugins(const clap_plugin_factory_t *factory) {
    (void)factory;
    return 1;
}

static const clap_plugin_descriptor_t *describe(const clap_plugin_factory_t *factory,
                                                uint32_t index) {
    (void)factory;
    return index == 0 ? &descriptor : NULL;
}

static const clap_plugin_t *create(const clap_plugin_factory_t *factory, const clap_host_t *host,
                                   const char *id) {
    (void)factory, (void)host;
    instance *made = strcmp(id, descriptor.id) ? NULL : malloc(sizeof *made);
    if (!made)
        return NULL;
    made->plugin = (clap_plugin_t){.desc = &descriptor,
                                   .plugin_data = made,
                                   .init = init,
                                   .destroy = destroy,
                                   .activate = activate,
                                   .deactivate = do_nothing,
                                   .start_processing = start,
                                   .stop_processing = do_nothing,
                                   .reset = reset,
                                   .process = process,
                                   .get_extension = get_extension,
                                   .on_main_thread = do_nothing};
    return &made->plugin;
}

static bool enter(const char *path) {
    return snprintf(capture_path, sizeof capture_path, "%s.bin", path) < (int)sizeof capture_path;
}

static void leave(void) {}

static const void *get_factory(const char *id) {
    static const clap_plugin_factory_t factory = {count_plugins, describe, create};
    return strcmp(id, CLAP_PLUGIN_FACTORY_ID) ? NULL : &factory;
}

CLAP_EXPORT const clap_plugin_entry_t clap_entry = {CLAP_VERSION_INIT, enter, leave, get_factory};
