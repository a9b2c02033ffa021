"""A groups file to fill in: every prey, its weight in the diets, and a suggested group."""

import re
from pathlib import Path

import numpy as np

from neuralkit.io import name_key, write_csv
from neuralkit.language import N_, _
from neuralkit.trophic.names import plain
from neuralkit.trophic.survey import Survey

# The starts of words, in English, Portuguese, Spanish and Latin. The first group to fit is taken.
CLUES = {
    N_("detritus"): r"detrit|sediment|sand( grains?)?$|mud$|silt|areia|organic mat|materia organ",
    N_("algae"): r"alga|diatom|\w*phyce|chlorophyt|cyano|phytopl|fitopl|peri[pf]h?[iy]t|dinofl",
    N_("zooplankton"): r"zoopl|\w*copepod|calan|cladoc|daphn|rotif|naupl|zoea|ostracod|microcrust",
    N_("shrimps and crabs"): (
        r"shrimp|prawn|crab|crayfish|lobster|dec[ao]pod|\w*pena?ea?[iu]|palaemon|callinect|carid|"
        r"crangon|brach[yi]?ur|anomur|pagur|portun|xanthid|camar[ao]|caranguej|cangrej|siri\b"
    ),
    N_("small crustaceans"): r"amphipod|anfipod|gammar|isopod|mysid|krill|euphaus|cumac|crust",
    N_("insects"): (
        r"inse[ct]|\w*ptera|\w*pter[oa]s|chironom|odonat|ants?\b|beetle|\w*fl(y|ies)\b|"
        r"formig|formic|arachn|spider|aranh"
    ),
    N_("molluscs"): (
        r"moll?us?[ck]|bivalv|gastropod|snail|clam|mussel|oyster|squid|cephalop|octop|"
        r"cuttle|shellfish"
    ),
    N_("worms"): r"pol[yi][cq]|oligo[cq]|an+el[iy]d|worms?$|nemat|nemert|nerei|verme",
    N_("echinoderms"): r"e[cq][hu]ino|ophiur|asteroid|starfish|urchin|holothur",
    N_("fish"): (
        r"(?!jelly)\w*fish|peix|pe(z|ces)\b|pisc|teleost|actinopt|osteich|\w*iformes|scale|escama|"
        r"otol|eel"
    ),
    N_("plants"): (
        r"plant|veget|seed|sement|semill|fru[it]|lea(f|ves)|folha|\w*grass|macro[pf]h?[iy]t"
    ),
}


def suggested_group(prey: str, predators: set[str]) -> str | None:
    """Return the group that a prey's name suggests. One of the predators' genera is a fish."""
    name = plain(prey)
    for group, clue in CLUES.items():
        if re.search(rf"\b(?:{clue})", name):
            return _(group)
    return _("fish") if predators & set(name.split()) else None


def write_groups(survey: Survey, path: Path) -> None:
    """Write the file, the largest prey first. A prey with no suggestion is its own group."""
    prey, predators = survey.prey, {name_key(name).split(" ")[0] for name in survey.by_species}
    shares = (1 / survey.totals) @ prey.amounts / max(int(survey.fed.sum()), 1)
    stomachs, guilds = np.count_nonzero(prey.amounts, axis=0), survey.guild_of
    rows = []
    for at in np.argsort(-shares, kind="stable").tolist():
        name = prey.names[at]
        group = prey.groups[at] if survey.is_grouped else suggested_group(name, predators)
        guild = guilds.get(prey.groups[at]) if survey.guilds != survey.foods else None
        remark = None if group else _("no suggestion: fill this in")
        rows.append([name, group or name, guild, round(100 * shares[at], 3), stomachs[at], remark])
    write_csv(path, ["prey", "group", "guild", "percent_of_diet", "stomachs", "remark"], rows)
