/* usage: clap_host PLUGIN <FLOATS >FLOATS. It plays its input in blocks of uneven sizes. */
#include <dlfcn.h>
#include <stdio.h>

#include <clap/clap.h>

enum { MOST_FRAMES = 700 };

int main(int argc, char **argv) {
    static const clap_host_t host = {.clap_version = CLAP_VERSION_INIT, .name = "test"};
    static float dry[MOST_FRAMES], wet[MOST_FRAMES];
    void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    const clap_plugin_entry_t *entry = library ? dlsym(library, "clap_entry") : NULL;
    if (!entry || !entry->init(argv[1]))
        return 2;
    const clap_plugin_factory_t *factory = entry->get_factory(CLAP_PLUGIN_FACTORY_ID);
    const clap_plugin_t *plugin =
        factory->create_plugin(factory, &host, factory->get_plugin_descriptor(factory, 0)->id);
    if (!plugin->init(plugin) || !plugin->activate(plugin, 48000, 1, MOST_FRAMES) ||
        !plugin->start_processing(plugin))
        return 3;
    const clap_plugin_latency_t *latency = plugin->get_extension(plugin, CLAP_EXT_LATENCY);
    clap_audio_buffer_t in = {.data32 = (float *[]){dry}, .channel_count = 1};
    clap_audio_buffer_t out = {.data32 = (float *[]){wet}, .channel_count = 1};
    clap_process_t block = {.audio_inputs = &in,
                            .audio_outputs = &out,
                            .audio_inputs_count = 1,
                            .audio_outputs_count = 1};
    for (size_t size = 1; (block.frames_count = (uint32_t)fread(dry, sizeof *dry, size, stdin));
         size = size * 7 % MOST_FRAMES + 1)
        if (latency->get(plugin) != 0 || plugin->process(plugin, &block) != CLAP_PROCESS_CONTINUE ||
            fwrite(wet, sizeof *wet, block.frames_count, stdout) != block.frames_count)
            return 4;
    plugin->stop_processing(plugin);
    plugin->deactivate(plugin);
    plugin->destroy(plugin);
    entry->deinit();
    return 0;
}
