from bot.model.profile import Findings, Score

PASSED = Score(right=1, of=1)


async def trust(desk, passed=True):
    """As if the running bot's model had passed the probe, or failed it."""
    score = PASSED if passed else Score(of=1)
    findings = Findings(
        reading_speed=30, writing_speed=8, always_thinks=False, requests=score, instructions=score
    )
    (await desk.services.engine.described()).adopt(findings)
