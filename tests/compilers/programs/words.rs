// build O2: rustc -g --crate-type=lib -C opt-level=2 -C panic=abort
use std::rc::Rc;

pub struct Point { pub x: f64, pub y: f64 }
pub struct Grid { pub cells: Vec<f64>, pub next: Option<Box<Grid>> }
pub enum Shape { Circle { r: f64 }, Rect { w: f64, h: f64 }, Nil }
pub trait Area { fn area(&self) -> f64; fn grow(&mut self, by: f64); }

#[no_mangle]
pub fn field(v: &Vec<Point>, i: usize) -> f64 { v[i].y } // hint: v[i].y
// hint: i < v.len()
#[no_mangle]
pub fn element(s: &[u32], i: usize) -> u32 { s[i] } // hint: s[i]
#[no_mangle]
pub fn byte(s: &String, i: usize) -> u8 { s.as_bytes()[i] } // hint: s.as_bytes()[i]
// hint: s.len()
#[no_mangle]
pub fn push(v: &mut Vec<u32>, k: u32) { v.push(k) } // hint: v.len() == v.capacity()
#[no_mangle]
pub fn shared(p: &Rc<Point>) -> f64 { p.y + Rc::strong_count(p) as f64 } // hint: p.y
// hint: Rc::strong_count(p)
#[no_mangle]
pub fn swap(t: &mut (u32, u64)) { t.1 = t.0 as u64 } // hint: t.1 = t.0
#[no_mangle]
pub fn height(o: &Option<Point>) -> f64 { match o { Some(p) => p.y, None => 0.0 } } // hint: o.is_some()
#[no_mangle]
pub fn code(r: &Result<f64, u32>) -> u32 { match r { Ok(_) => 0, Err(e) => *e } } // hint: r.is_err()
#[no_mangle]
pub fn below(g: &Grid, i: usize) -> f64 {
    match &g.next { // hint: g.next.is_none()
        Some(next) => next.cells[i], // hint: cells[i]
        None => 0.0,
    }
}
#[no_mangle]
pub fn area(s: &Shape) -> f64 {
    match s { // hint: discriminant(s)
        Shape::Circle { r } => r * r,
        Shape::Rect { w, h } => w * h, // never: [-1]
        Shape::Nil => 0.0,
    }
}
#[no_mangle]
pub fn is_rect(s: &Shape) -> bool { matches!(s, Shape::Rect { .. }) } // hint: matches!(*s, Shape::Rect { .. })
#[no_mangle]
pub fn double(s: &mut dyn Area) -> f64 {
    s.grow(2.0); // hint: s.grow(2.0)
    s.area() // hint: s.area()
}
