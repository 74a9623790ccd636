/* The DMA controller's channels. */
#include "scene.h"

struct channel {
    u8 status, error, unused0[2], device_control, operation, sequence, control;
    u16 unused1, count;
    const volatile void *memory;
    u32 unused2;
    const volatile void *device;
    u16 unused3, base_count;
    const volatile void *base;
    u8 unused4[32];
};
#define DMA ((volatile struct channel *)0xe84000)

HELPER void start(volatile struct channel *channel, u8 device_control, u8 operation, u8 sequence,
                  const volatile void *memory, const volatile void *device, u16 count)
{
    channel->status = 0xff;
    channel->device_control = device_control;
    channel->operation = operation;
    channel->sequence = sequence;
    channel->memory = memory;
    channel->device = device;
    channel->count = count;
    channel->control = 0x80;
}

HELPER void finish(volatile struct channel *channel)
{
    while (channel->status & 8) {}
}
