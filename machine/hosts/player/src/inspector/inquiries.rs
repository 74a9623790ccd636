//! The searches of the past whose answers are on the screen.
//!
//! A page asks each time that it is drawn. A search lives for as long as it is asked for, and goes
//! on between the frames of the game.

use x4k_console::{CLOCK_HZ, Console};
use x4k_inspect::{Answer, Discoveries, Inquiry, Past, Subject};

/// How old an answer may get while the game runs.
const FRESH_CLOCKS: u64 = CLOCK_HZ;

struct Asked {
    subjects: Vec<Subject>,
    before: u64,
    inquiry: Inquiry,
    is_done: bool,
    /// While the game runs, the last answers show until the next are whole.
    earlier: Option<Inquiry>,
    is_wanted: bool,
}

#[derive(Default)]
pub struct Inquiries {
    asked: Vec<Asked>,
    discoveries: Discoveries,
}

impl Inquiries {
    /// About what happened up to the clock `before`.
    pub fn ask_before(&mut self, subjects: &[Subject], before: u64, console: &Console) -> &Inquiry {
        self.find_or_begin(subjects, before, console, |_| false)
    }

    /// About what has happened up to now, or while the game runs, up to a moment ago.
    pub fn ask(&mut self, subjects: &[Subject], console: &Console, is_paused: bool) -> &Inquiry {
        let now = console.clock();
        let is_fresh = |it: &Asked| !is_paused && (!it.is_done || it.before + FRESH_CLOCKS > now);
        self.find_or_begin(subjects, now, console, is_fresh)
    }

    fn find_or_begin(
        &mut self,
        subjects: &[Subject],
        before: u64,
        console: &Console,
        is_fresh: impl Fn(&Asked) -> bool,
    ) -> &Inquiry {
        let will_do = |it: &Asked| it.subjects == subjects && (it.before == before || is_fresh(it));
        let index = self.asked.iter().position(will_do).unwrap_or_else(|| {
            let mut next = Asked {
                subjects: subjects.to_vec(),
                before,
                inquiry: Inquiry::new(subjects, before, console),
                is_done: false,
                earlier: None,
                is_wanted: true,
            };
            let last = self
                .asked
                .iter()
                .position(|it| it.subjects == subjects && !it.is_wanted);
            if let Some(index) = last.filter(|_| is_fresh(&next)) {
                next.earlier = Some(self.asked.remove(index).inquiry);
            }
            self.asked.push(next);
            self.asked.len() - 1
        });
        let asked = &mut self.asked[index];
        asked.is_wanted = true;
        asked.earlier.as_ref().unwrap_or(&asked.inquiry)
    }

    /// Ends the searches that were not asked for since the last call.
    pub fn sweep(&mut self) {
        (self.asked).retain_mut(|asked| std::mem::take(&mut asked.is_wanted));
    }

    /// Searches on through so many `frames`. Returns whether there is a new answer.
    pub fn advance(&mut self, past: &dyn Past, frames: u32) -> bool {
        let mut has_news = false;
        for asked in self.asked.iter_mut().filter(|asked| !asked.is_done) {
            let open = |it: &Asked| {
                let answers = (0..it.subjects.len()).map(|index| it.inquiry.answer(index));
                answers
                    .filter(|answer| *answer == Answer::Searching)
                    .count()
            };
            let were_open = open(asked);
            asked.is_done = (asked.inquiry.advance(past, &mut self.discoveries, frames)).is_ready();
            asked.earlier.take_if(|_| asked.is_done);
            has_news |= open(asked) != were_open;
        }
        has_news
    }

    /// For when the run has gone back to `clock`.
    pub fn forget_after(&mut self, clock: u64) {
        self.asked.clear();
        self.discoveries.forget_after(clock);
    }
}
