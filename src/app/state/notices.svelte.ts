import { messageOf } from '../../input';

export interface Notice {
  text: string;
  action?: { label: string; run(): unknown };
}

class Notices {
  all = $state.raw<Notice[]>([]);

  show(notice: Notice): void {
    // One with an action may be the only way to undo or to export, so only the user dismisses it.
    const plain = this.all.filter((other) => !other.action && other.text !== notice.text).slice(-3);
    this.all = [...this.all.filter((other) => other.action || plain.includes(other)), notice];
  }

  dismiss(notice: Notice): void {
    this.all = this.all.filter((other) => other !== notice);
  }

  /** Runs what the user asked for, and tells them if it fails. */
  async attempt<Result>(action: () => Promise<Result> | Result): Promise<Result | undefined> {
    try {
      return await action();
    } catch (error) {
      this.show({ text: messageOf(error) });
    }
  }
}

export const notices = new Notices();
