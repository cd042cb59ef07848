/* armies.c: resolvers that fight with whole lists, in the ways that the optimiser looks for.
 *
 * Many of the statements come close to a pattern without being one, so that the evaluator shows where a pass takes
 * too much for granted. */
#include "tests/random/maker.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* `@` and `&` are the two armies, either way round. `n` is from 0 to 5, and each may add to `total`. */
// clang-format off
static const char *const deeds[] = {
    "@ = [t for t in @ where t.men > n]",
    "@ = fit_to_fight(@)",
    "@ = [t(men: t.men + size(@)) for t in @ where t.cost != n]",
    "@ = [t for t in @ where t.men >= @[1].men]",
    "@ = [@[size(@) + 1 - k] for k in 1..size(@)]",
    "@ = [t(cost: d3) for t in @ where d6 > 1]",
    "@ = take(@, n + 2)",
    "@ = drop(@, n - 2)",
    "@ = take(drop(@, 1), 4 + n)",
    "@ = drop(sort(@, t => t.cost), d2 - 1)",
    "@ = take(@ + take(&, 2), 7)",
    "if size(@) > n { @ = remove(@, n + 1) }",
    "if size(@) > 1 { @ = remove(@, d(size(@))) }",
    "for hit in 1..min(n, size(@)) { @ = remove(@, lowest(1..size(@), k => @[k].cost)) }",
    "for hit in 1..min(d3, size(@)) { @ = remove(@, highest(1..size(@), k => @[k].men - 2 * @[k].cost)) }",
    "for hit in 1..n - 3 { @ = remove(@, highest(1..size(@), k => @[k].cost > 1)) }",
    "for hit in 1..min(2, size(@)) { @ = remove(@, lowest(1..size(@), k => @[k].cost + k)) }",
    "for hit in 1..min(2, size(@)) { @ = remove(@, lowest(1..size(@), k => @[k].cost * (size(@) mod 2))) }",
    "for hit in 1..min(3, size(@)) { @ = remove(@, lowest(1..size(@), k => abs(@[k].cost - hit))) }",
    "for var t in @ { t.men -= d2; if t.cost == n { continue }; t.men += 1; if t.men == 3 { break } }",
    "for var t in @ { t.men -= 1; total += sum(e.men for e in @) }",
    "for var t in take(@, n) { t.men += 1; if t.men == 9 and n == 1 { return total } }",
    "for var t in drop(fit_to_fight(@), 1) { t.men -= t.cost }",
    "with var t = lowest(fit_to_fight(@), e => e.men) { t.men -= d3 } else { total += 1 }",
    "with var t = highest(take(@, n), e => e.cost) { t.men -= 1; total += @[1].men }",
    "for var t in [e for e in @ where e.men > d6] { t.men -= 1 }",
    "with var t = pick(@) { if d6 > 3 { t.men -= n } }",
    "with var t = pick(@) { t.more += d3 * t.cost / 4; if t.more > 1 { t.more = 1/3; total += 1 } }",
    "for var t in @ { t.more = t.more / 2 + d2; total += floor(3 * t.more) }",
    "for var t in @ { t.spare += d3 - 2; if t.spare * 1.5 + t.more >= 2 { total += 1 } }",
    "if sum(t.men for t in @) / (sum(t.men for t in &) + n) >= 3/2 { total += 1 }",
    "for t in @ { total += round(min(t.men / (2 * d3 - 3 + t.spare * 2), 4) - total / (t.cost + 1), 3) mod 5 }",
    "with var t = highest(@, e => e.men / (e.cost + d2)) { t.men -= 1; if -t.men / d2 == -2 { total += 1 } }",
    "if d3 == turn and size(@) < 8 { @ = [Trooper(3, 1), Trooper(2, 2)] + @ }",
    "for k in 1..size(@) { @[k].men -= 1 }; @ = [t for t in @ where t.men > 0]",
    "for k in 1..size(@) { @[k].men += d2 }; for k in 1..size(@) { total += k * @[size(@) + 1 - k].men }",
    "for t in @ { total += t.cost }; for var t in @ { t.men += total mod 3 }",
    "for t in drop(@, n) { total += t.men; @ = take(@, 5) }",
    "for t in take(@, n) { total += t.men * size(drop(&, t.cost)) }",
    ("var kills: list(int, 9) = repeat(0, size(@)); for t in & { if size(@) > 0 { kills[t.men mod size(@) + 1] += d3 } }\n"
     "for k in 1..size(@) { if kills[k] > 1 { @[k].men -= kills[k] } }"),
    "var old = @; old = drop(old, 1); total += size(@); @ = old",
    "var kept = @; kept = take(kept, 3); if n == 2 { return total }; @ = kept",
    "let place = index(@, t => t.men > 4); @ = drop(@, 1); if place != nothing and n == 4 { total += @[place].men }",
    ("at once { for t in @ { with var e = highest(&, e => e.men) { e.men -= t.cost } }\n"
     "for t in & { with var e = first(@) { e.men -= d2 } } }"),
    "for t in @ { let hits = count(d6 + t.cost >= 6 for die in 1..t.men); total += count(d6 > n for hit in 1..hits) }",
    "for t in @ { let hits = 2 * d6 - 3; total += count(d6 < t.men - 1 for hit in 1..hits) + d(t.cost + 1) }",
    "for t in @ { let hits = d10; total += count(n + d10 <= t.men for hit in 1..hits); if total == 7 { return d6 } }",
    ("for phase in 1..3 { if size(@) == phase { break }\n"
     "for var t in @ { if phase == 1 { t.men -= 1 }; if phase != 2 and phase < 3 { total += 1 }; if phase == 3 { t.men += d2 } } }"),
};
// clang-format on

/* Brute force cannot follow so many dice. For it, each is worked out from `luck`, which is rolled once. */
static const char *with_few_dice(Maker *maker, const char *rules) {
    if (maker->style != STYLE_COUNTABLE) return rules;
    Buffer text = {.arena = maker->arena};
    for (const char *at = rules; *at; at++) {
        bool is_die = *at == 'd' && at > rules && strchr(" (", at[-1]) && (isdigit(at[1]) || at[1] == '(');
        if (!is_die) {
            buffer_printf(&text, "%c", *at);
        } else if (at[1] == '(') {
            buffer_printf(&text, "fated(luck + total + %d, ", BETWEEN(0, 99));
            at++;
        } else {
            char *end;
            buffer_printf(&text, "fated(luck + total + %d, %ld)", BETWEEN(0, 99), strtol(at + 1, &end, 10));
            at = end - 1;
        }
    }
    return buffer_text(&text);
}

static const char *deed(Maker *maker) {
    const char *const armies[] = {"ours", "theirs"};
    int side = BETWEEN(0, 1);
    Buffer text = {.arena = maker->arena};
    for (const char *at = ANY_OF(deeds); *at; at++)
        buffer_add(&text, *at == '@' ? armies[side] : *at == '&' ? armies[!side] : TEXT("%c", *at));
    return buffer_text(&text);
}

static const char *battle(Maker *maker) {
    Buffer text = {.arena = maker->arena};
    buffer_printf(&text,
                  "  var total = 0\n"
                  "  let luck = %s\n"
                  "  for k in 1..n + 2 { total += k; ours = take(ours + [Trooper(d8, d4 - 1)], 9) }\n"
                  "  for k in 1..4 { total += k; theirs = take(theirs + [Trooper(d8, %s)], 9) }\n"
                  "  for turn in 1..%s {\n",
                  maker->style == STYLE_COUNTABLE ? "1d40" : "0", PERCENT(50) ? "d2" : "3 - k mod 3",
                  PERCENT(50)   ? "3 + n"
                  : PERCENT(50) ? "d4"
                                : "2");
    for (int count = BETWEEN(1, 4); count > 0; count--) buffer_printf(&text, "    if turn > 0 { %s }\n", deed(maker));
    buffer_add(&text, "  }\n  return total + d6\n");
    return with_few_dice(maker, buffer_text(&text));
}

void declare_armies(Maker *maker) {
    const char *army = PERCENT(75) ? "list(Trooper, 9)" : "list(Trooper)";
    buffer_printf(&maker->text,
                  "track Manpower 0..9\n"
                  "record Trooper { men: Manpower; cost: 0..3; spare: int = 0; more: number = 0 }\n"
                  "formula fit_to_fight(army: %s) = [t for t in army where t.men > 0]\n"
                  "formula fated(luck: int, sides: int) = (luck mod 101) * (luck mod 103) mod 107 mod sides + 1\n",
                  army);
    for (int count = 1; count <= 3; count++) {
        buffer_printf(&maker->text, "resolver whole_battle_%d(var ours: %s, var theirs: %s, n: 0..5) -> int {\n%s}\n",
                      count, army, army, battle(maker));
    }
}
