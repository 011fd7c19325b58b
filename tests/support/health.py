"""What the Overview would say of a world."""

from dataclasses import replace

from bot.app.admin.overview import read_overview
from bot.app.harness import Harness


async def health_of(world):
    await world.services.meter.faults.save()  # as its job does every two seconds
    return (await read_overview(world.services, "day")).health


async def happening(world):
    return [each.code for each in (await health_of(world)).problems if each.is_now]


def use_model(world, model):
    meter = replace(world.services.meter, model=model, persona_models=None)
    world.services = replace(world.services, meter=meter)
    world.harness = Harness(world.services)
    for outlet in world.outlets.values():
        world.harness.attach(outlet)
