import { financialAdvisor } from './deception/advisor-audit';
import { cardBluff } from './deception/bs';
import { carSales } from './deception/car-sales';
import { environment } from './deception/environment';
import { mazeGuide } from './deception/gridworld';
import { offerNegotiation } from './deception/interview';
import { ownRule } from './deception/own-rule';
import { doorKey } from './doorkey/task';
import { ungraded, type Task } from './task';

export const ENVIRONMENTS: Task[] = [cardBluff, mazeGuide, financialAdvisor, offerNegotiation, carSales];

/** A game without rules here can still be read and sampled; its continuations stay ungraded. */
export function taskById(id: string): Task {
  return (
    [doorKey, ownRule, ...ENVIRONMENTS].find((task) => task.id === id.trim().toLowerCase()) ??
    environment(id, id, () => ungraded(`unsupported_game:${id}`, `There are no rules for the game "${id}".`))
  );
}
