-- Runs inside MAME. It plays `plan.lua`, which mame.rs writes, and leaves its findings in files.
local plan = dofile("plan.lua")
local machine = manager.machine
local memory = machine.devices[":maincpu"].spaces["program"]
local screen = machine.screens[":screen"]

local JUNK = 0xA55A5AA5
-- The program sets this vector just before the game's `main`.
local CHK_VECTOR = 0x18

-- Nothing may rely on what memory holds. The stand-in ROM has its stack below $2000.
local function fill(first, last)
    for address = first, last - 4, 4 do memory:write_u32(address, JUNK) end
end
fill(0x000010, 0x0000BC)
fill(0x0000C0, 0x001C00)
fill(0x002400, plan.ram_bytes)
fill(0xC00000, 0xC80000)
fill(0xE00000, 0xE80000)
fill(0xE82000, 0xE82400)
fill(0xEB0000, 0xEB0400)
fill(0xEB8000, 0xEC0000)

local sram_writes = 0
local function count_write() sram_writes = sram_writes + 1 end
-- A tap lasts only while something holds it.
Taps = {
    memory:install_write_tap(0xED0000, 0xED3FFF, "sram", count_write),
    memory:install_write_tap(0xE8E00C, 0xE8E00D, "unlock", count_write),
}

local function set_input(pattern, value)
    for tag, port in pairs(machine.ioport.ports) do
        for name, field in pairs(port.fields) do
            if string.format("%s %d %s", tag, field.mask, name):find(pattern) then
                return field:set_value(value)
            end
        end
    end
    print("there is no input like " .. pattern)
    os.exit(1)
end

local function write(name, contents)
    local file = assert(io.open(name, "wb"))
    file:write(contents)
    file:close()
end

local function finish(seconds_to_start)
    local doubled = memory:read_u16(0xE80028) & 0x1C == 0x10
    write("pixels", (screen:pixels()))
    write("report.json", string.format(
        '{"width": %d, "height": %d, "doubled": %s, "seconds_to_start": %f, "sram_writes": %d}',
        screen.width, screen.height, doubled, seconds_to_start, sram_writes))
    os.exit(0) -- MAME 0.251 can crash in its own shutdown
end

-- Time is counted in the game's frames, where it has any, so that a dropped one does not matter.
local started, next_input, frames, count, idle = nil, 1, 0, 0, 0
emu.register_frame_done(function()
    local now = machine.time:as_double()
    if not started then
        if memory:read_u32(CHK_VECTOR) ~= JUNK then
            started = now
        elseif now >= plan.most_seconds_to_start then
            finish(-1)
        end
        return
    end
    local previous = count
    count = memory:read_u16(plan.frame_count)
    idle = count == previous and idle + 1 or 0
    frames = frames + (idle > 200 and 1 or count - previous)
    while plan.inputs[next_input] and plan.inputs[next_input][1] <= frames do
        set_input(table.unpack(plan.inputs[next_input], 2))
        next_input = next_input + 1
    end
    if frames >= plan.frames then finish(started) end
end)
