// An invented country, model-written. `{name}` is an entity's own name, and any other `{fact}` is one of its facts.

export type Kind = 'river' | 'town' | 'guild' | 'ship' | 'festival' | 'museum';

export interface Fact {
  /** Another kind of entity, a range of whole numbers, or a list to choose from. */
  value: Kind | { from: number; to: number } | string[];
  /** Ways to state it, and to ask for it. In a question, `{it}` stands for the entity. */
  says: string[];
  asks: string[];
  /** For a link: ways to speak of the other entity without naming it. */
  refers?: string[];
  /** For a number: how to ask which of `{a}` and `{b}` has the lesser, and the greater. */
  least?: string;
  most?: string;
  /** For a choice: how to ask whether `{a}` and `{b}` both have `{value}`. */
  both?: string;
}

export interface Entities {
  names: string[];
  /** The first fact opens the paragraph. */
  facts: Record<string, Fact>;
}

export const list = (text: string): string[] => text.split(/,\s+/);

// prettier-ignore
export const GAZETTEER: Record<Kind, Entities> = {
  river: {
    names: list('Ansa, Brule, Corrow, Dunnet, Eskel, Farle, Gwyre, Hallin, Isker, Jorra, Kelve, Lunna').map((name) => `${name} River`),
    facts: {
      source: {
        value: list('Grey Fells, Harrow Hills, Mistral Peaks, Ochre Downs, Raven Moors, Tarn Heights'),
        says: ['The {name} is a river that rises in the {source}.', 'The {name} is a slow river whose source lies in the {source}.'],
        asks: ['Where does {it} rise?', 'In which uplands is the source of {it}?'],
      },
      mouth: {
        value: list('Amber Bay, Cold Sound, Gulf of Merrow, Pale Sea, Seal Firth'),
        says: ['It empties into the {mouth}.', 'After many bends it reaches the {mouth}.'],
        asks: ['Into what body of water does {it} empty?', 'Which body of water does {it} reach?'],
      },
      bridges: {
        value: { from: 11, to: 48 },
        says: ['It is crossed by {bridges} bridges and 3 ferries.', 'Besides 2 fords, {bridges} bridges span it.'],
        asks: ['How many bridges cross {it}?'],
      },
      charted: {
        value: { from: 1500, to: 1699 },
        says: ['It was first charted in {charted}, and dredged in 1902.', 'Surveyors charted it in {charted}.'],
        asks: ['In what year was {it} charted?', 'When was {it} first mapped?'],
      },
    },
  },
  town: {
    names: list(`Aldmere, Brackwick, Caldholm, Dorrance, Elmsgate, Fennick, Garrowby, Hollin Cross, Ivelstead, Jarnmouth, Kestwold,
      Larkhithe, Marlow Sands, Nethercombe, Orrindale, Pellam, Quarrender, Rookhaven, Saltery, Thornwater, Ulverwick, Varnock, Wendlemere, Yarrowgate`),
    facts: {
      river: {
        value: 'river',
        says: ['{name} is a market town on the {river}.', '{name} is a walled town that stands beside the {river}.'],
        asks: ['On which river does {it} stand?', 'What river flows past {it}?'],
        refers: ['the river that {it} stands on', 'the river that flows past {it}'],
      },
      founded: {
        value: { from: 1100, to: 1599 },
        says: ['It was founded in {founded} and rebuilt after a fire in 1788.', 'The town was established in {founded}.', 'A charter of 1621 says that it was founded in {founded}.'],
        asks: ['In what year was {it} founded?', 'When was {it} established?'],
        least: 'Which town was founded first, {a} or {b}?',
        most: 'Which town was founded more recently, {a} or {b}?',
      },
      population: {
        value: { from: 2100, to: 48_000 },
        says: ['At the 1990 census its population was {population}.', 'It has 14 churches and a population of {population}.'],
        asks: ['What is the population of {it}?', 'How many people live in {it}?'],
      },
      county: {
        value: list('Ash County, Bright County, Heron County, Slate County'),
        says: ['It is the seat of a district in {county}.', 'The town belongs to {county}.'],
        asks: ['In which county is {it}?', 'What county does {it} belong to?'],
        both: 'Are {a} and {b} both in {value}?',
      },
    },
  },
  guild: {
    names: list(`Anvil, Bellwether, Compass, Dovetail, Ember, Flax, Gannet, Halyard, Inkwell, Juniper, Keystone, Lodestar, Millstone, Nettle,
      Oakum, Plumbline`).map((name) => `${name} Guild`),
    facts: {
      seat: {
        value: 'town',
        says: ['The {name} is a company of craft workers based in {seat}.', 'The {name} is a trading company with its headquarters in {seat}.'],
        asks: ['In which town is {it} based?', 'Where are the headquarters of {it}?'],
        refers: ['the town where {it} is based', 'the home town of {it}'],
      },
      formed: {
        value: { from: 1600, to: 1849 },
        says: ['It was formed in {formed}, and took its present name in 1911.', 'The guild was founded in {formed}.'],
        asks: ['In what year was {it} formed?', 'When was {it} founded?'],
        least: 'Which was formed earlier, the {a} or the {b}?',
      },
      members: {
        value: { from: 40, to: 900 },
        says: ['It has {members} members in 6 workshops.', 'Its 4 halls serve {members} members.'],
        asks: ['How many members does {it} have?'],
      },
      trade: {
        value: list('clocks, glassware, rope, sailcloth, telescopes'),
        says: ['It is best known for {trade}.', 'Today it mostly makes {trade}.'],
        asks: ['What is {it} best known for?', 'What goods does {it} make?'],
        both: 'Are the {a} and the {b} both known for {value}?',
      },
    },
  },
  ship: {
    names: list(`Autumn Wren, Blue Petrel, Copper Lark, Dawn Skua, Evening Tern, Fair Curlew, Golden Shrike, High Plover, Iron Dunlin, Jade Auk,
      Keen Merlin, Lucky Fulmar, Merry Avocet, North Egret, Old Cormorant, Proud Osprey, Quiet Heron, Red Whimbrel, Silver Grebe, True Puffin`),
    facts: {
      builder: {
        value: 'guild',
        says: ['The {name} is a sailing ship built by the {builder}.', 'The {name} is a steam ferry that the {builder} built.'],
        asks: ['Which guild built {it}?'],
        refers: ['the guild that built {it}', 'the builder of {it}'],
      },
      launched: {
        value: { from: 1850, to: 1929 },
        says: ['She was launched in {launched} and refitted in 1954.', 'Launched in {launched}, she carried mail until 1961.'],
        asks: ['In what year was {it} launched?'],
        least: 'Which ship was launched first, the {a} or the {b}?',
        most: 'Which ship is newer, the {a} or the {b}?',
      },
      port: {
        value: 'town',
        says: ['Her home port is {port}.', 'She is now moored at {port}.'],
        asks: ['What is the home port of {it}?', 'Where is {it} moored?'],
        refers: ['the home port of {it}', 'the town where {it} is moored'],
      },
    },
  },
  festival: {
    names: list(`Apple Fair, Bonfire Week, Candle Parade, Drum Carnival, Eel Feast, Frost Market, Goose Revels, Harvest Games, Kite Days,
      Lantern Night, Mask Pageant, Oyster Gala, Puppet Jubilee, Ribbon Regatta`),
    facts: {
      host: {
        value: 'town',
        says: ['The {name} is a yearly festival held in {host}.', 'The {name} is a street festival that takes place in {host}.'],
        asks: ['Which town hosts {it}?'],
        refers: ['the town that hosts {it}', 'the town where {it} is held'],
      },
      begun: {
        value: { from: 1700, to: 1979 },
        says: ['It was first held in {begun}.', 'It began in {begun}, and was revived in 1985.'],
        asks: ['When was {it} first held?'],
        least: 'Which festival is older, the {a} or the {b}?',
      },
      sponsor: {
        value: 'guild',
        says: ['It is sponsored by the {sponsor}.', 'The {sponsor} pays for the prizes.'],
        asks: ['Which guild sponsors {it}?'],
        refers: ['the guild that sponsors {it}', 'the sponsor of {it}'],
      },
    },
  },
  museum: {
    names: list(`Anchor, Beacon, Chart, Dockyard, Ensign, Figurehead, Galley, Harbour, Knot, Lighthouse, Mariners, Navigation, Pilot,
      Quayside`).map((name) => `${name} Museum`),
    facts: {
      site: {
        value: 'town',
        says: ['The {name} is a maritime museum in {site}.', 'The {name} is a small museum located in {site}.'],
        asks: ['In which town is {it}?'],
        refers: ['the town where {it} is located', 'the town that is home to {it}'],
      },
      opened: {
        value: { from: 1930, to: 2010 },
        says: ['It opened in {opened}, in a warehouse of 1840.', 'The museum was opened in {opened}.'],
        asks: ['In what year did {it} open?'],
        least: 'Which opened first, the {a} or the {b}?',
      },
      model: {
        value: 'ship',
        says: ['Its best known exhibit is a model of the {model}.', 'It displays the bell of the {model}.'],
        asks: ['Which ship is remembered at {it}?'],
        refers: ['the ship that is remembered at {it}', 'the ship in the exhibit of {it}'],
      },
    },
  },
};
