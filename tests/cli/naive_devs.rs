//! A naive DEVS simulator for generated hierarchies, written from the manual. It scans every component
//! at every step and follows each value through the couplings.

use crate::hierarchies::{ATOMICS, Class, End, Hierarchy, OUTPUTS};

const GATE: usize = 2;

/// A component. They are stored depth first.
#[derive(Default)]
struct Instance {
    path: String,
    class: usize,
    salt: i64,
    parent: usize,
    part: usize,
    index: usize,
    depth: usize,
    children: Vec<usize>,
    sum: i64,
    left: i64,
    is_shut: bool,
    last: f64,
    next: f64,
}

/// The number of the output, the couplings that translated it, and the value.
type Delivery = (usize, Vec<[usize; 4]>, i64);

pub struct Naive<'a> {
    classes: &'a [Class],
    instances: Vec<Instance>,
    bags: Vec<[Vec<Delivery>; 2]>,
    /// `time component kind name value`, for outputs, transitions and the state variable `sum`.
    pub rows: Vec<String>,
}

fn mix(sum: i64, value: i64) -> i64 {
    (sum * 31 + value) % 1_000_003
}

impl Instance {
    fn pause(&self) -> f64 {
        if self.left > 0 { (self.sum % 3) as f64 } else { f64::INFINITY }
    }

    fn output(&self) -> Vec<(usize, i64)> {
        let sum = self.sum;
        match self.class {
            GATE if self.is_shut => vec![(1, sum % 7)],
            _ if self.class == GATE || sum % 3 != 0 => vec![(0, sum % 100)],
            _ => vec![(0, sum % 100), (1, sum % 7), (1, sum % 11)],
        }
    }

    fn mix_bags(&mut self, elapsed: f64, first: &[i64], second: &[i64]) {
        let values = first.iter().copied().chain(second.iter().map(|value| value + 500));
        self.sum = values.fold(mix(self.sum, elapsed as i64), mix);
    }

    fn mixer_transition(&mut self, time: f64, is_due: bool, [a, b]: &[Vec<i64>; 2]) {
        let (has_received, mut elapsed) = (a.len() + b.len() > 0, time - self.last);
        let is_blending = is_due && has_received && self.class == 1;
        if is_due {
            if is_blending {
                self.mix_bags(elapsed, b, a)
            } else {
                self.sum = mix(self.sum, 7)
            }
            self.left -= 1;
            (self.next, elapsed) = (time + self.pause(), 0.0);
        }
        if has_received && !is_blending {
            self.mix_bags(elapsed, a, b);
            if self.sum % 2 != 0 {
                self.next = time + self.pause();
            }
        }
    }

    fn gate_transition(&mut self, time: f64, is_due: bool, [a, b]: &[Vec<i64>; 2]) {
        let mut has_entered = false;
        if is_due {
            self.next = f64::INFINITY;
            has_entered = self.is_shut || self.sum % 2 == 0 || self.sum % 3 != 0;
            self.left -= i64::from(has_entered);
            match self.is_shut {
                true => (self.sum, self.is_shut) = (self.sum + 1, false),
                false if self.sum % 2 == 0 => self.is_shut = true,
                false if has_entered => self.sum += 3,
                false => {}
            }
        }
        for value in a {
            if self.is_shut {
                (self.is_shut, has_entered) = (false, true);
            } else if value % 2 == 0 {
                self.sum = mix(self.sum, *value);
            }
        }
        if let Some(value) = b.first().filter(|_| !self.is_shut) {
            (self.sum, self.is_shut, has_entered) = (mix(self.sum, value + 500), true, true);
        }
        if has_entered {
            self.next = time + self.pause() + f64::from(!self.is_shut);
        }
    }
}

impl<'a> Naive<'a> {
    pub fn simulate(hierarchy: &'a Hierarchy, is_classic: bool) -> Self {
        let mut naive = Self { classes: &hierarchy.0, instances: vec![], bags: vec![], rows: vec![] };
        naive.instantiate(Instance { class: ATOMICS.len() + hierarchy.0.len() - 1, ..Default::default() });
        while naive.next(0) < f64::INFINITY {
            naive.step(naive.next(0), is_classic);
        }
        naive
    }

    fn class_of(&self, at: usize) -> Option<&'a Class> {
        Some(&self.classes[self.instances[at].class.checked_sub(ATOMICS.len())?])
    }

    fn instantiate(&mut self, mut new: Instance) -> usize {
        let (at, salt, depth, path) = (self.instances.len(), new.salt, new.depth + 1, new.path.clone());
        (new.sum, new.left) = (salt, 4);
        new.next = new.pause() + f64::from(new.class == GATE);
        self.instances.push(new);
        self.bags.push(Default::default());
        for (part, declared) in self.class_of(at).iter().flat_map(|class| class.parts.iter().enumerate()) {
            for index in 0..declared.count.unwrap_or(1) {
                let suffix = declared.count.map(|_| format!("[{index}]")).unwrap_or_default();
                let path = format!("{path}.p{part}{suffix}").trim_start_matches('.').into();
                let (class, salt) = (declared.class, salt * 3 + index as i64 + declared.salt);
                let child =
                    Instance { path, class, salt, parent: at, part, index, depth, ..Default::default() };
                let child = self.instantiate(child);
                self.instances[at].children.push(child);
            }
        }
        at
    }

    fn next(&self, at: usize) -> f64 {
        let children = self.instances[at].children.iter().map(|child| self.next(*child));
        children.reduce(f64::min).unwrap_or(self.instances[at].next)
    }

    fn imminent(&self, at: usize, time: f64, is_classic: bool) -> Vec<usize> {
        let Some(class) = self.class_of(at) else { return vec![at] };
        let mut due = self.instances[at].children.clone();
        due.retain(|child| self.next(*child) == time);
        if is_classic {
            due.sort_by_key(|child| {
                class.select.iter().position(|part| *part == self.instances[*child].part)
            });
            let choice = if class.chooses { time as usize + self.instances[at].salt as usize } else { 0 };
            due = vec![due[choice % due.len()]];
        }
        due.into_iter().flat_map(|child| self.imminent(child, time, is_classic)).collect()
    }

    /// The instances at one end of a coupling of `coupled`.
    fn members(&self, coupled: usize, end: End, i: usize) -> Vec<usize> {
        let Some(part) = end.part else { return vec![coupled] };
        let mut members = self.instances[coupled].children.clone();
        members.retain(|child| self.instances[*child].part == part);
        end.shift.map(|shift| vec![members[(i + shift) % members.len()]]).unwrap_or(members)
    }

    /// Passes on a value that is at a port of `source`, which is `coupled` or a child of it.
    fn follow(&mut self, coupled: usize, source: usize, port: usize, delivery: &Delivery) {
        let Instance { class, depth, salt, parent, .. } = self.instances[coupled];
        for (position, link) in self.class_of(coupled).unwrap().links.iter().enumerate() {
            for i in 0..link.count {
                if link.from.port != port || !self.members(coupled, link.from, i).contains(&source) {
                    continue;
                }
                for target in self.members(coupled, link.to, i) {
                    let index = |at: usize| if at == coupled { 0 } else { self.instances[at].index as i64 };
                    let (sender, receiver, mut passed) = (index(source), index(target), delivery.clone());
                    if link.filters && (passed.2 + sender + 2 * receiver + i as i64) % 3 == 0 {
                        continue;
                    }
                    if link.translates {
                        passed.2 = passed.2 * 2 + sender + 3 * receiver + i as i64 + salt;
                        passed.1.push([class, position, i, depth]);
                    }
                    match self.class_of(target) {
                        None => self.bags[target][link.to.port].push(passed),
                        Some(_) if target != coupled => self.follow(target, target, link.to.port, &passed),
                        Some(_) if coupled != 0 => self.follow(parent, coupled, link.to.port, &passed),
                        Some(_) => {}
                    }
                }
            }
        }
    }

    fn step(&mut self, time: f64, is_classic: bool) {
        let (imminent, mut sent) = (self.imminent(0, time, is_classic), 0);
        for &at in &imminent {
            for (port, value) in self.instances[at].output() {
                self.rows
                    .push(format!("{time} {} output {} {value}", self.instances[at].path, OUTPUTS[port]));
                sent += 1;
                self.follow(self.instances[at].parent, at, port, &(sent, Vec::new(), value));
            }
        }
        for (at, instance) in self.instances.iter_mut().enumerate() {
            let bags = std::mem::take(&mut self.bags[at]).map(|mut bag| {
                bag.sort();
                bag.into_iter().map(|delivery| delivery.2).collect::<Vec<_>>()
            });
            let kind = match (imminent.contains(&at), bags.iter().any(|bag| !bag.is_empty())) {
                (true, true) => "confluent",
                (true, false) => "internal",
                (false, true) => "external",
                (false, false) => continue,
            };
            let is_due = kind != "external";
            let phase = if instance.class == GATE {
                instance.gate_transition(time, is_due, &bags);
                if instance.is_shut { "shut" } else { "open" }
            } else {
                instance.mixer_transition(time, is_due, &bags);
                ""
            };
            instance.last = time;
            self.rows.push(format!("{time} {} {kind} {phase} {:?}", instance.path, instance.next - time));
            self.rows.push(format!("{time} {} state sum {}", instance.path, instance.sum));
        }
    }
}
