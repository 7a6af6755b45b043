from bot.model.profile import Findings, Score

PASSED = Score(right=1, of=1)


async def trust(desk):
    """As if the running bot's model had passed the probe."""
    findings = Findings(
        reading_speed=30, writing_speed=8, always_thinks=False, requests=PASSED, instructions=PASSED
    )
    (await desk.services.engine.described()).adopt(findings)
