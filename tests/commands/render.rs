use crate::support::{EAR, pipe, run};

#[test]
fn move_127_is_marked() {
    let out = run(&["render", EAR, "--move", "127"]).out;
    let row = out.lines().find(|line| line.starts_with("11 ")).unwrap();
    assert_eq!(row.find("(X)").unwrap() + 1, out.find('K').unwrap());
    assert!(out.contains("Move 127: Black K11"), "{out}");
}

#[test]
fn the_start_has_the_setup_of_later_nodes_and_star_points() {
    let wanted = "   A B C D E\n 5 X . . . . 5\n 4 . . . . . 4\n 3 . . + . . 3\n 2 . . . . . 2\n 1 . . . . . 1\n";
    assert!(pipe("(;SZ[5];AB[aa];W[bb])", &["render", "--move", "0"]).out.starts_with(wanted));
}

#[test]
fn a_move_past_the_end_is_refused() {
    let run = run(&["render", EAR, "--move", "326"]);
    assert_eq!((run.status, run.out.as_str()), (2, ""));
    assert!(run.err.contains("the game has 325 moves"), "{}", run.err);
}
