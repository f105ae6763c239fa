//! One flat table, as the nested tables of stateforward-sml give another checksum. A rule from one
//! parent to another does not exit their children, and a rule of `Driving` runs even after `Crawl`
//! has taken the event.

use super::{Input, Robot};

pub struct Next;
pub struct Block;
pub struct Clear;
pub struct Arrive;
pub struct Cancel;
pub struct Ping;
pub struct Honk;
pub struct Scan;
pub struct Reset;
pub struct Order(u8);
pub struct Steer(u8);
pub struct Drain(u8);
pub struct Charge(u8);
pub struct Bump(u8);

sml::sml! {
    Courier {
        *Idle + event<Next> = Docked,
        Idle + event<Ping> / answer,
        Idle + event<Honk> / honk,
        Idle + event<Drain> [runs_flat] / call_for_power = Diagnose,
        Idle + event<Drain> / use_power,
        Idle + event<Bump> [breaks] / call_for_repair = Diagnose,
        Idle + event<Bump> / take_dent,
        Idle + event<Order> / set_out = Cruise,
        Idle + event<Charge> / take_power,
        Idle + event<Scan> / scan_depot,
        Idle + event<Reset> / calibrate,
        Docked + event<Next> = Asleep,
        Docked + event<Ping> / answer,
        Docked + event<Honk> / honk,
        Docked + event<Drain> [runs_flat] / call_for_power = Diagnose,
        Docked + event<Drain> / use_power,
        Docked + event<Bump> [breaks] / call_for_repair = Diagnose,
        Docked + event<Bump> / take_dent,
        Docked + event<Order> / set_out = Cruise,
        Docked + event<Charge> / take_power,
        Docked + event<Scan> / scan_depot,
        Docked + event<Reset> / calibrate,
        Docked + on_entry<_> / enter_docked,
        Docked + on_exit<_> / exit_docked,
        Asleep + event<Ping> / wake = Idle,
        Asleep + event<Honk> / honk,
        Asleep + event<Drain> [runs_flat] / call_for_power = Diagnose,
        Asleep + event<Drain> / use_power,
        Asleep + event<Bump> [breaks] / call_for_repair = Diagnose,
        Asleep + event<Bump> / take_dent,
        Asleep + event<Order> / set_out = Cruise,
        Asleep + event<Charge> / take_power,
        Asleep + event<Scan> / scan_depot,
        Asleep + event<Reset> / calibrate,
        Cruise + event<Block> = Detour,
        Cruise + event<Next> = Crawl,
        Cruise + event<Ping> / answer,
        Cruise + event<Honk> / honk,
        Cruise + event<Drain> [runs_flat] / call_for_power_on_road = Diagnose,
        Cruise + event<Drain> / use_power,
        Cruise + event<Bump> [breaks] / call_for_repair_on_road = Diagnose,
        Cruise + event<Bump> / take_dent,
        Cruise + event<Arrive> [has_delivery] / ring = Lift,
        Cruise + event<Arrive> / park = Idle,
        Cruise + event<Cancel> / drop_orders_on_road = Idle,
        Cruise + event<Steer> / steer,
        Cruise + event<Order> / take_order,
        Cruise + event<Scan> / scan_road,
        Detour + event<Clear> = Cruise,
        Detour + event<Ping> / answer,
        Detour + event<Honk> / honk,
        Detour + event<Drain> [runs_flat] / call_for_power_on_road = Diagnose,
        Detour + event<Drain> / use_power,
        Detour + event<Bump> [breaks] / call_for_repair_on_road = Diagnose,
        Detour + event<Bump> / take_dent,
        Detour + event<Arrive> [has_delivery] / ring = Lift,
        Detour + event<Arrive> / park = Idle,
        Detour + event<Cancel> / drop_orders_on_road = Idle,
        Detour + event<Steer> / steer,
        Detour + event<Order> / take_order,
        Detour + event<Scan> / scan_road,
        Detour + on_entry<_> / enter_detour,
        Crawl + event<Clear> = Cruise,
        Crawl + event<Steer> / steer_hard,
        Crawl + event<Ping> / answer,
        Crawl + event<Honk> / honk,
        Crawl + event<Drain> [runs_flat] / call_for_power_on_road = Diagnose,
        Crawl + event<Drain> / use_power,
        Crawl + event<Bump> [breaks] / call_for_repair_on_road = Diagnose,
        Crawl + event<Bump> / take_dent,
        Crawl + event<Arrive> [has_delivery] / ring = Lift,
        Crawl + event<Arrive> / park = Idle,
        Crawl + event<Cancel> / drop_orders_on_road = Idle,
        Crawl + event<Order> / take_order,
        Crawl + event<Scan> / scan_road,
        Lift + event<Next> = Carry,
        Lift + event<Ping> / answer,
        Lift + event<Honk> / honk,
        Lift + event<Drain> [runs_flat] / call_for_power = Diagnose,
        Lift + event<Drain> / use_power,
        Lift + event<Bump> [breaks] / call_for_repair = Diagnose,
        Lift + event<Bump> / take_dent,
        Lift + event<Clear> [has_more_stops] / drive_on = Cruise,
        Lift + event<Cancel> / drop_orders = Idle,
        Lift + event<Block> / hold_still,
        Lift + event<Scan> / scan_parcel,
        Carry + event<Next> = Lower,
        Carry + event<Ping> / answer,
        Carry + event<Honk> / honk,
        Carry + event<Drain> [runs_flat] / call_for_power = Diagnose,
        Carry + event<Drain> / use_power,
        Carry + event<Bump> [breaks] / call_for_repair = Diagnose,
        Carry + event<Bump> / take_dent,
        Carry + event<Clear> [has_more_stops] / drive_on = Cruise,
        Carry + event<Cancel> / drop_orders = Idle,
        Carry + event<Block> / hold_still,
        Carry + event<Scan> / scan_parcel,
        Carry + on_exit<_> / exit_carry,
        Lower + event<Next> [has_parcels] / deliver = Lift,
        Lower + event<Ping> / answer,
        Lower + event<Honk> / honk,
        Lower + event<Drain> [runs_flat] / call_for_power = Diagnose,
        Lower + event<Drain> / use_power,
        Lower + event<Bump> [breaks] / call_for_repair = Diagnose,
        Lower + event<Bump> / take_dent,
        Lower + event<Clear> [has_more_stops] / drive_on = Cruise,
        Lower + event<Cancel> / drop_orders = Idle,
        Lower + event<Block> / hold_still,
        Lower + event<Scan> / scan_parcel,
        Diagnose + event<Next> = Repair,
        Diagnose + event<Reset> / restore = Idle,
        Diagnose + event<Ping> / report_fault,
        Diagnose + event<Charge> / take_power,
        Diagnose + event<Scan> / scan_self,
        Repair + event<Next> = Diagnose,
        Repair + event<Reset> / restore = Idle,
        Repair + event<Ping> / report_fault,
        Repair + event<Charge> / take_power,
        Repair + event<Scan> / scan_self,
        Repair + on_entry<_> / enter_repair,
    }
}

impl CourierStateMachineContext for &mut Robot {
    fn answer(&mut self, _: &Ping) -> Result<(), ()> {
        self.act(1);
        Ok(())
    }
    fn honk(&mut self, _: &Honk) -> Result<(), ()> {
        self.act(2);
        Ok(())
    }
    fn runs_flat(&self, &Drain(amount): &Drain) -> Result<bool, ()> {
        Ok(self.is_drained_by(amount))
    }
    fn call_for_power(&mut self, _: &Drain) -> Result<(), ()> {
        self.note(2);
        self.act(3);
        self.note(10);
        Ok(())
    }
    fn use_power(&mut self, &Drain(amount): &Drain) -> Result<(), ()> {
        self.drain(amount);
        Ok(())
    }
    fn breaks(&self, &Bump(force): &Bump) -> Result<bool, ()> {
        Ok(self.is_broken_by(force))
    }
    fn call_for_repair(&mut self, _: &Bump) -> Result<(), ()> {
        self.note(2);
        self.act(4);
        self.note(10);
        Ok(())
    }
    fn take_dent(&mut self, &Bump(force): &Bump) -> Result<(), ()> {
        self.dent(force);
        Ok(())
    }
    fn set_out(&mut self, &Order(parcels): &Order) -> Result<(), ()> {
        self.load(parcels);
        self.note(5);
        Ok(())
    }
    fn take_power(&mut self, &Charge(amount): &Charge) -> Result<(), ()> {
        self.charge(amount);
        Ok(())
    }
    fn scan_depot(&mut self, _: &Scan) -> Result<(), ()> {
        self.act(5);
        Ok(())
    }
    fn calibrate(&mut self, _: &Reset) -> Result<(), ()> {
        self.act(6);
        Ok(())
    }
    fn enter_docked(&mut self) -> Result<(), ()> {
        self.note(3);
        Ok(())
    }
    fn exit_docked(&mut self) -> Result<(), ()> {
        self.note(4);
        Ok(())
    }
    fn wake(&mut self, _: &Ping) -> Result<(), ()> {
        self.act(7);
        Ok(())
    }
    fn call_for_power_on_road(&mut self, _: &Drain) -> Result<(), ()> {
        self.note(6);
        self.note(2);
        self.act(3);
        self.note(10);
        Ok(())
    }
    fn call_for_repair_on_road(&mut self, _: &Bump) -> Result<(), ()> {
        self.note(6);
        self.note(2);
        self.act(4);
        self.note(10);
        Ok(())
    }
    fn has_delivery(&self, _: &Arrive) -> Result<bool, ()> {
        Ok(self.is_loaded())
    }
    fn ring(&mut self, _: &Arrive) -> Result<(), ()> {
        self.note(6);
        self.act(8);
        self.note(8);
        Ok(())
    }
    fn park(&mut self, _: &Arrive) -> Result<(), ()> {
        self.note(6);
        self.act(9);
        Ok(())
    }
    fn drop_orders_on_road(&mut self, _: &Cancel) -> Result<(), ()> {
        self.note(6);
        self.parcels = 0;
        Ok(())
    }
    fn steer(&mut self, &Steer(angle): &Steer) -> Result<(), ()> {
        self.act(angle.into());
        Ok(())
    }
    fn take_order(&mut self, &Order(parcels): &Order) -> Result<(), ()> {
        self.load(parcels);
        Ok(())
    }
    fn scan_road(&mut self, _: &Scan) -> Result<(), ()> {
        self.act(10);
        Ok(())
    }
    fn enter_detour(&mut self) -> Result<(), ()> {
        self.note(7);
        Ok(())
    }
    fn steer_hard(&mut self, &Steer(angle): &Steer) -> Result<(), ()> {
        self.act(2 * u64::from(angle));
        Ok(())
    }
    fn has_more_stops(&self, _: &Clear) -> Result<bool, ()> {
        Ok(self.is_loaded())
    }
    fn drive_on(&mut self, _: &Clear) -> Result<(), ()> {
        self.act(11);
        self.note(5);
        Ok(())
    }
    fn drop_orders(&mut self, _: &Cancel) -> Result<(), ()> {
        self.parcels = 0;
        Ok(())
    }
    fn hold_still(&mut self, _: &Block) -> Result<(), ()> {
        self.act(12);
        Ok(())
    }
    fn scan_parcel(&mut self, _: &Scan) -> Result<(), ()> {
        self.act(13);
        Ok(())
    }
    fn exit_carry(&mut self) -> Result<(), ()> {
        self.note(9);
        Ok(())
    }
    fn has_parcels(&self, _: &Next) -> Result<bool, ()> {
        Ok(self.is_loaded())
    }
    fn deliver(&mut self, _: &Next) -> Result<(), ()> {
        self.parcels -= 1;
        Ok(())
    }
    fn restore(&mut self, _: &Reset) -> Result<(), ()> {
        self.mend();
        self.note(1);
        Ok(())
    }
    fn report_fault(&mut self, _: &Ping) -> Result<(), ()> {
        self.act(14);
        Ok(())
    }
    fn scan_self(&mut self, _: &Scan) -> Result<(), ()> {
        self.act(15);
        Ok(())
    }
    fn enter_repair(&mut self) -> Result<(), ()> {
        self.note(11);
        Ok(())
    }
}

pub fn run(inputs: &[Input]) -> u64 {
    let mut robot = Robot::new();
    robot.note(1);
    let mut courier = CourierStateMachine::new(&mut robot);
    for &input in inputs {
        let _ = courier.process_event(match input {
            Input::Next => CourierEvents::Next(Next),
            Input::Block => CourierEvents::Block(Block),
            Input::Clear => CourierEvents::Clear(Clear),
            Input::Arrive => CourierEvents::Arrive(Arrive),
            Input::Cancel => CourierEvents::Cancel(Cancel),
            Input::Ping => CourierEvents::Ping(Ping),
            Input::Honk => CourierEvents::Honk(Honk),
            Input::Scan => CourierEvents::Scan(Scan),
            Input::Reset => CourierEvents::Reset(Reset),
            Input::Order(parcels) => CourierEvents::Order(Order(parcels)),
            Input::Steer(angle) => CourierEvents::Steer(Steer(angle)),
            Input::Drain(amount) => CourierEvents::Drain(Drain(amount)),
            Input::Charge(amount) => CourierEvents::Charge(Charge(amount)),
            Input::Bump(force) => CourierEvents::Bump(Bump(force)),
        });
    }
    robot.result()
}
