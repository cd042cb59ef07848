// battle.cpp: fights the same battles from C++, each on a thread of its own.
#include "risk.h"
#include <future>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

static std::string battle(int seed) {
    rulec_context context;
    rulec_start(&context, seed);
    int32_t attackers = 50, defenders = 55;
    risk_Side winner;
    if (risk_battle(&context, &attackers, &defenders, 0, &winner) != RULEC_OK)
        throw std::runtime_error(context.fault.message);
    return risk_Side_label(winner) + (" " + std::to_string(attackers)) + " " + std::to_string(defenders);
}

int main() {
    std::vector<std::future<std::string>> battles;
    for (int seed = 1; seed <= 20; seed++) battles.push_back(std::async(std::launch::async, battle, seed));
    for (auto &outcome : battles) std::cout << outcome.get() << '\n';
}
