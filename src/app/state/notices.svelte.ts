import { messageOf } from '../../input';

export interface Notice {
  text: string;
  action?: { label: string; run(): unknown };
}

class Notices {
  all = $state.raw<Notice[]>([]);

  show(notice: Notice): void {
    this.all = [...this.all.filter((other) => other.text !== notice.text).slice(-3), notice];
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
